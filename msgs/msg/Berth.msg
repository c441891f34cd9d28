# Generated from the Go struct, which explains each field, by go generate ./msgs.
bool active
modnav/Pose pose
bool backwards
