package rosnode

import (
	"reflect"

	"modnav/msgs"
	"modnav/pkg/ros/bus/live"
)

// deferMessages says which messages a node only stores until something else happens. The recorder, which notes when
// each message came, and a base, which answers at once, defer none.
func deferMessages(n *live.Node) {
	whereabouts := []reflect.Type{reflect.TypeFor[msgs.TFMessage](), reflect.TypeFor[msgs.Odometry]()}
	picture := reflect.TypeFor[msgs.Surroundings]()
	ranges := reflect.TypeFor[msgs.Range]()
	switch n.Name() {
	case "fusion", "localizer", "mapper", "objective", "obstacle", "coordinator", "mission":
		n.Deferred(whereabouts...)
		n.Deferred(ranges)
	case "planner":
		n.Deferred(whereabouts...)
		n.Deferred(picture, reflect.TypeFor[msgs.SensedCells]())
	case "driver": // which acts on a command, or on its watchdog's timer
		n.Deferred(whereabouts...)
		n.Deferred(picture, reflect.TypeFor[msgs.LaserScan](), ranges)
	case View: // which acts on its timer alone
		n.DeferAll()
	}
}
