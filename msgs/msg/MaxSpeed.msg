# Generated from the Go struct, which explains each field, by go generate ./msgs.
float64 speed
