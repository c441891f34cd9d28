# Generated from the Go struct, which explains each field, by go generate ./msgs.
float64 speed
float64 turn_rate
float64 side
