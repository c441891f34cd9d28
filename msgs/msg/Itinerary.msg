# Generated from the Go struct, which explains each field, by go generate ./msgs.
string name
modnav/Stop[] stops
uint32 laps
