# Generated from the Go struct, which explains each field, by go generate ./msgs.
modnav/Vec[] fence
float64 speed_limit
bool leaving
bool unknown
