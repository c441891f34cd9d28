# Generated from the Go struct, which explains each field, by go generate ./msgs.
float64 max_speed
float64 max_acceleration
float64 max_turn_acceleration
float64 command_delay
float64 motor_lag
