# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
uint32 tick
uint32 goal_id
bool active
bool routed
bool arrived
modnav/Aim follow
modnav/Aim target
modnav/Aim goal
float64 remaining
float64 pace
modnav/Set set
modnav/Opinion opinion
modnav/Constraints zones
modnav/Berth berth
modnav/Pose odometry
