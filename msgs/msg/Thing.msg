# Generated from the Go struct, which explains each field, by go generate ./msgs.
string name
modnav/Vec position
modnav/Vec velocity
float64 radius
float64 others
