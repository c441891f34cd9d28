# Generated from the Go struct, which explains each field, by go generate ./msgs.
uint32 id
modnav/Vec point
bool vague
