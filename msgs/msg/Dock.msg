# Generated from the Go struct, which explains each field, by go generate ./msgs.
string name
string type
modnav/Pose pose
bool backwards
string source
