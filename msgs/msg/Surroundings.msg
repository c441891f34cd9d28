# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
uint32 tick
modnav/Pose pose
modnav/Velocity velocity
float64[16] sectors
float64[16] validity
modnav/Vec[] points
modnav/Vec[] unseen
modnav/Mover[] movers
modnav/Vec[] corners
modnav/Vec[] newcomers
modnav/SensorHealth[] sensors
string unheard
bool people_about
bool crowd
float64 time_margin
