// Package exploring tests a simulated robot that maps its floor by itself.
package exploring
