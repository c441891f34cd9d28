# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
string fault
bool fatal
string warning
bool blocked
uint32 commands
uint32 guarded
float64 located_for
string late
modnav/ClockOffset[] clock_offsets
string mismatch
modnav/Limits limits
