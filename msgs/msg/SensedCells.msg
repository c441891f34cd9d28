# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
uint32 sequence
bool whole
modnav/SensedCell[] occupied
uint32[] cleared
uint32[] forgotten
