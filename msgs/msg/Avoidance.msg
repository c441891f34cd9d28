# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
uint32 tick
bool active
float64 heading
float64 pace
bool contouring
modnav/Opinion opinion
