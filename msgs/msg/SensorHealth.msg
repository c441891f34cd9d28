# Generated from the Go struct, which explains each field, by go generate ./msgs.
string frame
float64 valid
bool lidar
