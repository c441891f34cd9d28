# Generated from the Go struct, which explains each field, by go generate ./msgs.
string name
bool present
float64 heading
float64 activity
float64 weight
float64 chosen
float64 route
