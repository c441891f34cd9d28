# Generated from the Go struct, which explains each field, by go generate ./msgs.
float64 until
float64 heading
float64 speed
float64 pause
float64 shift
