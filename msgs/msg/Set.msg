# Generated from the Go struct, which explains each field, by go generate ./msgs.
modnav/State start
float64 step
modnav/Trajectory[] trajectories
