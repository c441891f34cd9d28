# Generated from the Go struct, which explains each field, by go generate ./msgs.
modnav/Pose pose
modnav/Velocity velocity
