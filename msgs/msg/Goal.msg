# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
uint32 id
bool active
modnav/Pose pose
bool has_yaw
bool passing
float64 tolerance
float64 speed_limit
uint8 way
modnav/Velocity teleop
modnav/Berth berth
