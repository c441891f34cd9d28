# Generated from the Go struct, which explains each field, by go generate ./msgs.
uint8 IDLE=0
uint8 ACTIVE=1
uint8 REACHED=2
uint8 GAVE_UP=3
uint8 CANCELLED=4
std_msgs/Header header
uint32 goal_id
uint8 state
string reason
float64 remaining
string warning
