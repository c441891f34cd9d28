# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
uint32 goal_id
bool found
uint8 cause
modnav/Vec place
string reason
modnav/Vec[] points
float64[] clearance
modnav/Vec[] subgoals
float64[] headings
uint8[] gears
uint32 serial
