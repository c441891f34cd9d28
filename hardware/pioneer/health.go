package pioneer

import (
	"cmp"
	"fmt"

	"modnav/hardware/pioneer/protocol"
	"modnav/msgs"
)

const (
	// alarmTime is how long what ends a goal is still reported after it has passed, so that the mission hears of it.
	alarmTime = 1.0
	// A driver that has been started again needs longer, since ROS must first find it.
	restartAlarmTime = 3.0
	noiseMemory      = 10.0 // how long damage counts as recent
	volt             = 10.0 // the firmware's units in one
)

// health is what is known of the robot's condition. Times are by the steady clock.
type health struct {
	port        string
	unreachable string // why, or empty while connected
	config      protocol.Config
	state       protocol.State
	enabling    bool

	alarm      string
	alarmUntil float64

	connections, statuses, damaged   int
	noisyUntil                       float64
	warnedOfBattery, warnedOfBumpers bool
}

func (h *health) raise(alarm string, until float64) {
	h.alarm, h.alarmUntil = alarm, max(h.alarmUntil, until)
}

func (h *health) lose(now float64, cause error) {
	if h.unreachable == "" {
		h.raise("the link to the Pioneer was lost, and has been restored", now+alarmTime)
	}
	h.unreachable = cause.Error()
}

func (h *health) connect(now float64, g *handshakeInfo) {
	h.connections++
	if h.connections == 1 && g.before != nil {
		h.raise("the Pioneer was left running by an earlier driver, and has been stopped", now+restartAlarmTime)
	}
	h.unreachable = ""
	h.config = g.config
	h.state = protocol.State{}
	h.enabling = true
}

// note takes a report, and returns any news for the log that is no fault: the driver logs those.
func (h *health) note(now float64, r *report) (news string) {
	h.state, h.enabling = r.State, r.enabling
	stray := h.dropUnfittedBumpers()
	h.statuses++
	if alarm := h.emergency(); alarm != "" {
		h.raise(alarm, now+alarmTime)
	}
	if r.damaged > 0 {
		h.damaged += r.damaged
		if now >= h.noisyUntil {
			news = h.noise()
		}
		h.noisyUntil = now + noiseMemory
	}
	if news == "" && h.batteryLow() && !h.warnedOfBattery {
		news, h.warnedOfBattery = h.battery(), true
	}
	if news == "" && stray && !h.warnedOfBumpers {
		news = "a bumper reads as pressed, and is ignored, since the firmware says that none is fitted there; " +
			"if one is, set FrontBumps or RearBumps with the maker's configuration tool"
		h.warnedOfBumpers = true
	}
	return news
}

// dropUnfittedBumpers clears the bits that no bumper is wired to, and reports whether any was set.
func (h *health) dropUnfittedBumpers() bool {
	reported := h.state
	if h.config.FrontBumpers == 0 {
		h.state.RightAndFront &^= protocol.Bumpers
	}
	if h.config.RearBumpers == 0 {
		h.state.LeftAndRear &^= protocol.Bumpers
	}
	return h.state != reported
}

func (h *health) emergency() string {
	switch s := &h.state; {
	case s.Flags&protocol.StopButton != 0:
		return "the Pioneer's stop button is pressed; release it, and send the goal again"
	case s.RightAndFront&protocol.Bumpers != 0:
		return "a front bumper is pressed; move the robot clear, by hand or with cmd_vel"
	case s.LeftAndRear&protocol.Bumpers != 0:
		return "a rear bumper is pressed; move the robot clear, by hand or with cmd_vel"
	case s.Flags&protocol.MotorsOn == 0 && h.enabling:
		return ""
	case s.Flags&protocol.MotorsOn == 0:
		return "the Pioneer's motors have been switched off; press its MOTORS button, and send the goal again"
	case (s.LeftAndRear|s.RightAndFront)&protocol.Stalled != 0:
		return "a wheel has stalled; something that the sensors do not see is in the way"
	default:
		return ""
	}
}

func (h *health) status(now float64) msgs.BaseStatus {
	switch {
	case h.unreachable != "":
		return msgs.BaseStatus{Fault: "no link to the Pioneer on " + h.port + ": " + h.unreachable, Fatal: true}
	case now < h.alarmUntil:
		return msgs.BaseStatus{Fault: h.alarm, Fatal: true}
	case h.state.Flags&protocol.MotorsOn == 0:
		return msgs.BaseStatus{Fault: "the Pioneer's motors have not come on; if that lasts, press its MOTORS button"}
	default:
		return msgs.BaseStatus{}
	}
}

func (h *health) batteryLow() bool { return uint16(h.state.Battery) < h.config.LowBattery }

func (h *health) battery() string {
	return fmt.Sprintf("the battery is low, at %.1f V; charge it", float64(h.state.Battery)/volt)
}

func (h *health) noise() string {
	return fmt.Sprintf("packets from the Pioneer arrive damaged, and are passed over (%d, against %d good ones); "+
		"check the cable and its adapter, and that no other program reads %s", h.damaged, h.statuses, h.port)
}

func (h *health) diagnose(now float64) msgs.DiagnosticStatus {
	d := msgs.DiagnosticStatus{Name: "modnav: pioneer", HardwareID: cmp.Or(h.config.Name, h.port), Message: "connected"}
	switch fault := h.status(now).Fault; {
	case fault != "":
		d.Level, d.Message = msgs.DiagnosticError, fault
	case h.batteryLow():
		d.Level, d.Message = msgs.DiagnosticWarn, h.battery()
	case now < h.noisyUntil:
		d.Level, d.Message = msgs.DiagnosticWarn, h.noise()
	}
	add := func(key string, value any) {
		d.Values = append(d.Values, msgs.KeyValue{Key: key, Value: fmt.Sprint(value)})
	}
	add("connections", h.connections)
	add("damaged packets", h.damaged)
	if s := &h.state; h.unreachable == "" {
		add("model", h.config.Subtype)
		add("battery (V)", float64(s.Battery)/volt)
		add("motors on", s.Flags&protocol.MotorsOn != 0)
		add("stop button", s.Flags&protocol.StopButton != 0)
		add("front bumper", s.RightAndFront&protocol.Bumpers != 0)
		add("rear bumper", s.LeftAndRear&protocol.Bumpers != 0)
		add("left stall", s.LeftAndRear&protocol.Stalled != 0)
		add("right stall", s.RightAndFront&protocol.Stalled != 0)
		add("front sonar", h.config.FrontSonar != 0)
		add("rear sonar", h.config.RearSonar != 0)
	}
	return d
}

// watchdogAdvice is for a firmware that is slow to notice a pulled cable, which nothing on this side can make up for.
func watchdogAdvice(milliseconds uint16) string {
	const cure = "; set its Watchdog to 500 ms with the maker's configuration tool"
	switch {
	case milliseconds == 0:
		return "the firmware never stops the robot if the cable is pulled" + cure
	case int64(milliseconds) > commandLife.Milliseconds():
		return fmt.Sprintf("the firmware drives on for %d ms if the cable is pulled%s", milliseconds, cure)
	default:
		return ""
	}
}
