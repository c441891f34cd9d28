# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
uint32 tick
modnav/Pose pose
modnav/Behaviour[] behaviours
string winner
float64 heading
modnav/Velocity velocity
float64 observability
float64 controllability
float64 clearance
float64 period
string limit
uint8 limit_code
modnav/Reason reason
modnav/Manoeuvre manoeuvre
uint8 breadth
float64[] prices
