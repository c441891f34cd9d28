// Package learning tests what the whole robot learns, from its mistakes and from a person's driving.
package learning
