package display

import (
	"fmt"
	"strings"

	"modnav/msgs"
	"modnav/pkg/ros/explain"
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
	if trouble := explain.Driver(d); trouble != "" {
		s.Level, s.Message = msgs.DiagnosticWarn, trouble
	}
	if d.Fault != "" {
		s.Level = msgs.DiagnosticError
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
		s.Level = msgs.DiagnosticError
		s.Message = "no sensor is delivering valid readings"
	case len(failing) > 0:
		s.Level = msgs.DiagnosticWarn
		s.Message = "most readings are missing or invalid from " + strings.Join(failing, ", ")
	}
	return n.report("sensors", s)
}
