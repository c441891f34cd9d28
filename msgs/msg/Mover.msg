# Generated from the Go struct, which explains each field, by go generate ./msgs.
modnav/Vec position
modnav/Vec velocity
float64 radius
float64 unseen
float64 deviation
bool legs
bool standing
