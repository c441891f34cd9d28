# Generated from the Go struct, which explains each field, by go generate ./msgs.
float32 x
float32 y
float32 yaw
float32 room
