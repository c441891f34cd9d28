# Generated from the Go struct, which explains each field, by go generate ./msgs.
modnav/Manoeuvre manoeuvre
modnav/Velocity command
uint8 limit
bool exact
bool strays
bool blocked
float64 time_to_go
float64 reversed
float64 turned
float64 averted
modnav/Sample[16] samples
