package rosnode

import (
	"reflect"

	"modnav/msgs"
	"modnav/pkg/ros/bus/live"
)

// schedule says which goroutine a node runs on, and which messages it only stores until something else happens.
func schedule(n *live.Node) {
	whereabouts := []reflect.Type{reflect.TypeFor[msgs.TFMessage](), reflect.TypeFor[msgs.Odometry]()}
	picture := reflect.TypeFor[msgs.Surroundings]()
	ranges := reflect.TypeFor[msgs.Range]()
	switch n.Name() {
	case "fusion", "objective", "obstacle", "coordinator", "mission":
		n.Deferred(whereabouts...)
		n.Deferred(ranges)
	case "localizer", "mapper":
		n.Dedicated()
		n.Deferred(whereabouts...)
		n.Deferred(ranges)
	case "planner":
		n.Dedicated()
		n.Deferred(whereabouts...)
		n.Deferred(picture, reflect.TypeFor[msgs.SensedCells]())
	case "driver": // which acts on a command, or on its watchdog's timer
		n.Dedicated()
		n.Deferred(whereabouts...)
		n.Deferred(picture, reflect.TypeFor[msgs.LaserScan](), ranges)
	case View: // which acts on its timer alone
		n.Dedicated()
		n.DeferAll()
	default: // the recorder notes when each message came, and a base answers at once
		n.Dedicated()
	}
}
