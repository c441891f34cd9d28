package driver

import "regexp"

// startUp is how long the other nodes and the sensors get to appear before their absence is worth a line.
const startUp = 2.0

// offsetInWarning is the part of a clockWarning that changes as the offset is measured.
var offsetInWarning = regexp.MustCompile(`is stamped [0-9.]+ s (ahead|behind)`)

// loggedFaults remembers what the log has been told, so that each trouble is written once.
type loggedFaults struct {
	started        float64
	fault, warning string
	faultAt        float64
	clocks         map[string]bool // their warnings, less the offset
}

// isNews reports whether a warning is worth a line. A clock that is out is one cause, however its estimate wanders.
func (c *loggedFaults) isNews(warning string) bool {
	if warning == "" || warning == c.warning {
		return false
	}
	cause := offsetInWarning.ReplaceAllString(warning, "$1")
	if cause == warning {
		return true
	}
	if c.clocks == nil {
		c.clocks = map[string]bool{}
	}
	known := c.clocks[cause]
	c.clocks[cause] = true
	return !known
}

func (d *driver) logChanges() {
	log := d.node.Log()
	now := d.node.Steady()
	told := &d.told
	if now-told.started < startUp {
		return
	}
	switch fault := d.status.Fault; {
	case fault == told.fault:
	case fault == "":
		log.Info("the robot can move again")
		told.fault = ""
	case told.fault == "" || now-told.faultAt > 5: // a sentence with a number in it changes all the time
		log.Warn("the robot cannot move: " + fault)
		told.fault, told.faultAt = fault, now
	}
	if told.isNews(d.status.Warning) {
		log.Warn("driving on, though " + d.status.Warning)
	}
	told.warning = d.status.Warning
	if d.status.Blocked && !d.reported.Blocked {
		log.Warn("the guard refuses every command: an obstacle or unseen space is in the way")
	}
}
