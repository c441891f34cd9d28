# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
bool lost
string reason
bool searching
modnav/Vec lookout
uint32 relocations
