# Generated from the Go struct, which explains each field, by go generate ./msgs.
string source
float64 offset
