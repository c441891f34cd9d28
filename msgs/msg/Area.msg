# Generated from the Go struct, which explains each field, by go generate ./msgs.
modnav/Vec[] outline
float64 speed
