# Generated from the Go struct, which explains each field, by go generate ./msgs.
string behaviour
bool struck
modnav/Thing thing
bool among_others
float64 aside
float64 lag
uint8 crossing
string unsure
float64 validity
modnav/Velocity instead
