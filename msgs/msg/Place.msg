# Generated from the Go struct, which explains each field, by go generate ./msgs.
string name
modnav/Pose pose
bool has_yaw
