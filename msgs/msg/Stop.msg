# Generated from the Go struct, which explains each field, by go generate ./msgs.
modnav/Place place
float64 wait
