// Package tuning holds the search for the coordinators' constants, which begins from those in nodes/coordination.go:
//
//	go test ./test/tuning -v -timeout 0 -coordinator fixed
//
// Each world is driven twice, with all constants moved at random one way and then the other. The cost counts 3% of
// time, 20% of wobble, a tenth of a miss and a twentieth of a contact alike. A search of 900 runs finds the steering,
// but hardly the weights. What it finds for fdes buys smoothness with contacts among people, which a default may not,
// so the constants in use lie nearer to full steering.
package tuning
