// Package heights holds the whole stack to what depth cameras and 3D lidars show: table tops, low boxes and drops.
package heights
