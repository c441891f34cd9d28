# Generated from the Go struct, which explains each field, by go generate ./msgs.
string[] names
uint32 serial
string name
uint8 state
string reason
string place
uint32 stop
uint32 stops
uint32 lap
float64 wait
uint32 misses
string missed
