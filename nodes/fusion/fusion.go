// Package fusion turns any mix of lidars, depth cameras, sonars and infrared into one picture in the odometry frame. It owns
// the sensed grid and the control tick: every picture is numbered, and the other nodes answer each once.
package fusion

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/control/motion"
	"modnav/pkg/perception/occupancy"
	"modnav/pkg/perception/scan"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
)

const (
	shortestTick = 0.03  // a lidar that is faster has scans left out, and several lidars share a picture
	gridPeriod   = 0.095 // between publications of the changed cells, and between a lidar's clearing passes
	// backingSight, in reaches of the body, is how far off a robot turns round to back into a place that it has seen.
	backingSight = 6
)

type fusion struct {
	node     bus.Node
	settings *nodes.Settings
	suite    *sensors.Set
	grid     *occupancy.Grid
	tracker  tracking.Tracker
	ring     *ring   // nil under the method full
	sampling float64 // the period that the method fdes asks for, and 0 under the others

	period             float64
	lastTick, lastGrid float64
	lastScanTick       float64 // a scan does not wait because the timer has just ticked
	lastCleared        [sensors.MaxSensors]float64
	goal               uint32

	surroundings    msgs.Surroundings
	changed         occupancy.Changes
	cells           msgs.SensedCells
	surroundingsOut bus.Publisher[msgs.Surroundings]
	changes         bus.Publisher[msgs.SensedCells]
}

// Start runs the node.
func Start(n bus.Node, s *nodes.Settings) error {
	f := &fusion{
		node: n, settings: s,
		grid:            occupancy.New(s.Robot.Footprint, s.Robot.OdometryDrift),
		period:          motion.TickPeriod(&s.Robot),
		surroundingsOut: bus.Advertise(n, topics.Surroundings),
		changes:         bus.Advertise(n, topics.SensedCells),
	}
	if s.Method != nodes.Full {
		f.startPaperMethod()
	}
	f.reset()
	f.suite = sensors.Listen(n, s.Sources, &s.Robot, f.onReading)
	f.suite.Interval = shortestTick
	bus.Subscribe(n, topics.Recheck, f.onRecheck)
	bus.Subscribe(n, topics.Goal, f.onGoal)
	f.serveClearing()
	n.Every(f.period, f.onTimer)
	n.OnTimeJump(f.reset)
	return nil
}

func (f *fusion) reset() {
	f.grid.Reset()
	f.tracker = tracking.Tracker{Crowded: f.settings.People}
	f.cells.Whole = true
	f.lastTick = math.Inf(-1)
	f.lastScanTick = math.Inf(-1)
	f.lastGrid = math.Inf(-1)
	for i := range f.lastCleared {
		f.lastCleared[i] = math.Inf(-1)
	}
}

func (f *fusion) onReading(sensor *sensors.Sensor) {
	if sensor.Relief != nil {
		f.grid.AddRelief(sensor.Relief, f.sight(sensor))
		f.tracker.Movers(sensor.Time, f.accountFor)
	}
	switch sensor.Kind {
	case scan.Lidar:
		f.onScan(sensor)
	case scan.Sonar, scan.Infrared:
		f.onRange(sensor)
	}
}

// sight is how far off a reading opens space. The robot moves on before the next, and must not outrun what has been seen.
func (f *fusion) sight(sensor *sensors.Sensor) float64 {
	return f.horizon() + f.settings.Robot.MaxSpeed*(f.node.Now()-sensor.Time+max(sensor.Period(), f.period))
}

func (f *fusion) onRange(sensor *sensors.Sensor) {
	if f.ring != nil {
		f.ring.add(sensor)
		if f.settings.Unguarded {
			return // only the guard would read the grid
		}
	}
	if sensor.Kind == scan.Sonar && !f.suite.HasLidar() && f.ring == nil {
		f.tracker.AddRange(sensor.Index, &sensor.Scan)
	}
	f.grid.AddRange(&sensor.Scan, sensor.Rays[0].Evidence == scan.TooNear && f.suite.BlindZoneCovered(sensor))
}

func (f *fusion) onScan(sensor *sensors.Sensor) {
	sight := f.sight(sensor)
	if sensor.Time-f.lastCleared[sensor.Index] >= gridPeriod {
		sight = max(sight, backingSight*f.settings.Robot.Footprint.Reach())
		f.lastCleared[sensor.Index] = sensor.Time
		f.grid.ClearScan(&sensor.Scan)
		f.tracker.Movers(sensor.Time, f.accountFor)
	}
	f.grid.MarkScan(&sensor.Scan, f.tracker.Add(sensor.Index, &sensor.Scan), sight)
	if f.sampling == 0 && f.node.Now()-f.lastScanTick >= shortestTick {
		f.tick()
		f.lastScanTick = f.lastTick
	}
}

// accountFor tells the grid which of its marks are a mover's.
func (f *fusion) accountFor(m tracking.Mover) {
	const corners = 1.3 // of a square, beyond the disc that it is followed as
	switch {
	case m.Unseen > 0:
	case m.Standing:
		f.grid.Occupy(m.Position, corners*m.Radius)
	default:
		f.grid.Vacate(m.Position, m.Radius)
	}
}

// onTimer keeps the pictures coming where no lidar does.
func (f *fusion) onTimer() {
	wait := f.period / 2
	for _, sensor := range f.suite.Sensors {
		if sensor.Kind == scan.Lidar && sensor.Period() < 1.3*f.period {
			wait = 1.5 * f.period
		}
	}
	if f.sampling == 0 && f.node.Now()-f.lastTick >= wait {
		f.tick()
	}
}

func (f *fusion) onRecheck(m *msgs.Recheck) {
	switch {
	case m.Forget:
		f.reset()
	case m.Doubt:
		f.grid.ClearUncertain()
	default:
		f.cells.Whole = true
	}
	f.publishChanges()
}

func (f *fusion) onGoal(m *msgs.Goal) {
	if m.ID != f.goal {
		f.goal = m.ID
		f.grid.Trust()
	}
}

func (f *fusion) tick() {
	now := f.node.Now()
	pose, placed := f.suite.At(now)
	if !placed {
		return
	}
	f.lastTick = now
	f.grid.Stand(pose)
	f.draw(now, pose)
	f.surroundingsOut.Publish(&f.surroundings)
	if now-f.lastGrid >= gridPeriod {
		f.publishChanges()
	}
}

func (f *fusion) publishChanges() {
	f.lastGrid = f.node.Now()
	f.changed.Whole = f.cells.Whole
	f.grid.Changes(&f.changed)
	f.cells.Occupied, f.cells.Cleared, f.cells.Forgotten = f.cells.Occupied[:0], f.changed.Cleared, f.changed.Forgotten
	for _, c := range f.changed.Occupied {
		f.cells.Occupied = append(f.cells.Occupied, msgs.SensedCell(c))
	}
	if f.cells.Whole || len(f.cells.Occupied)+len(f.cells.Cleared) > 0 {
		f.cells.Header = msgs.HeaderAt(f.lastGrid, f.settings.OdomFrame)
		f.cells.Sequence++
		f.changes.Publish(&f.cells)
		f.cells.Whole = false
	}
}
