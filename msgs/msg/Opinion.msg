# Generated from the Go struct, which explains each field, by go generate ./msgs.
float64[] prices
float64 urgency
float64 observability
bool objects
