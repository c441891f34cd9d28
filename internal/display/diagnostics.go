package display

import (
	"fmt"
	"strings"

	"modnav/msgs"
)

// A sensor with fewer valid readings than this is named. A healthy sonar loses about one echo in twenty.
const leastValid = 0.5

func (n *node) report(name string, s msgs.DiagnosticStatus) *msgs.DiagnosticArray {
	s.Name, s.HardwareID = "modnav: "+name, n.settings.Robot.Name
	return &msgs.DiagnosticArray{Header: msgs.HeaderAt(n.Now(), ""), Status: []msgs.DiagnosticStatus{s}}
}

func (n *node) diagnoseDriver(d *msgs.DriverStatus) *msgs.DiagnosticArray {
	s := msgs.DiagnosticStatus{Message: "ready to drive", Values: []msgs.KeyValue{
		{Key: "commands", Value: fmt.Sprint(d.Commands)}, {Key: "changed by the guard", Value: fmt.Sprint(d.Guarded)},
	}}
	for _, clock := range d.ClockOffsets {
		s.Values = append(s.Values, msgs.KeyValue{Key: "clock offset of " + clock.Source, Value: fmt.Sprintf("%+.2f s", clock.Offset)})
	}
	switch {
	case d.Fault != "":
		s.Level, s.Message = msgs.DiagnosticError, d.Fault
	case d.Blocked:
		s.Level, s.Message = msgs.DiagnosticWarn, "the guard is holding the robot: it could not brake in time for what is near or unseen"
	case d.Late != "":
		s.Level, s.Message = msgs.DiagnosticWarn, "slowing, since "+d.Late+" is late"
	case d.Warning != "":
		s.Level, s.Message = msgs.DiagnosticWarn, d.Warning
	}
	return n.report("driver", s)
}

func (n *node) diagnoseSensors(picture *msgs.Surroundings) *msgs.DiagnosticArray {
	s := msgs.DiagnosticStatus{Message: "all sensors are delivering"}
	var failing []string
	for _, sensor := range picture.Sensors {
		s.Values = append(s.Values, msgs.KeyValue{Key: sensor.Frame, Value: fmt.Sprintf("%.0f%% valid", 100*sensor.Valid)})
		if sensor.Valid < leastValid {
			failing = append(failing, sensor.Frame)
		}
	}
	switch {
	case picture.Unheard != "":
		s.Level, s.Message = msgs.DiagnosticError, picture.Unheard
	case len(failing) == len(picture.Sensors):
		s.Level, s.Message = msgs.DiagnosticError, "no sensor is delivering valid readings"
	case len(failing) > 0:
		s.Level, s.Message = msgs.DiagnosticWarn, "most readings are missing or invalid from "+strings.Join(failing, ", ")
	}
	return n.report("sensors", s)
}

func (n *node) diagnoseMission(m *msgs.MissionStatus) *msgs.DiagnosticArray {
	s := msgs.DiagnosticStatus{Message: "waiting for a goal"}
	switch m.State {
	case msgs.MissionActive:
		s.Message = fmt.Sprintf("driving, with %.1f m to go", m.Remaining)
		if m.Waiting {
			s.Level, s.Message = msgs.DiagnosticWarn, "waiting, since "+m.Warning
		} else if m.Warning != "" {
			s.Level, s.Message = msgs.DiagnosticWarn, s.Message+", though "+m.Warning
		}
	case msgs.MissionReached:
		s.Message = "reached the goal"
		if m.Warning != "" {
			s.Level, s.Message = msgs.DiagnosticWarn, s.Message+", though "+m.Warning
		}
	case msgs.MissionCancelled:
		s.Message = m.Reason
	case msgs.MissionGaveUp:
		s.Level, s.Message = msgs.DiagnosticWarn, "gave up: "+m.Reason
	}
	return n.report("mission", s)
}
