# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
modnav/MapShift[] shifts
