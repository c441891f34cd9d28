# Generated from the Go struct, which explains each field, by go generate ./msgs.
modnav/Place[] places
modnav/Itinerary[] routes
modnav/Dock[] docks
modnav/Area[] zones
