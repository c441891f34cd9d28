package explain

import (
	"cmp"
	"regexp"

	"modnav/msgs"
)

const (
	// startUp is for how long data may be missing at first, and be no fault.
	startUp = 3.0
	// The guard is named once it has changed this share of the commands between two statuses, of which there were this many.
	// It is named until it leaves that share alone.
	guardedShare, fewestCommands = 0.75, 4
	// warningDwell is for how long one warning is quoted, where several sensors take turns to fail.
	warningDwell = 3.0

	heldByGuard = " by the guard: it could not brake in time for what is near or unseen"
)

// A driver is what is known of that node.
type driver struct {
	msgs.DriverStatus
	watchedFrom float64
	lateFrom    float64
	started     bool // it has been free of faults
	guarding    bool
	quoted      string // of the warnings and mismatches
	quotedAt    float64
	counted     struct{ commands, guarded uint32 }
}

func (d *driver) hear(m *msgs.DriverStatus, now float64) {
	if d.Header == (msgs.Header{}) {
		d.watchedFrom = now
	}
	d.started = d.started || m.Fault == "" || m.Commands > 0
	switch commands := m.Commands - d.counted.commands; {
	case commands >= fewestCommands:
		share := float64(m.Guarded-d.counted.guarded) / float64(commands)
		d.guarding = share >= guardedShare || d.guarding && share > 1-guardedShare
		d.counted.commands, d.counted.guarded = m.Commands, m.Guarded
	case commands == 0:
		d.guarding = false
	}
	if warning := cmp.Or(headline(m.Mismatch), m.Warning); warning == "" || d.quoted == "" || now-d.quotedAt >= warningDwell {
		d.quoted, d.quotedAt = warning, now
	}
	if d.Late == "" {
		d.lateFrom = now
	}
	d.DriverStatus = *m
	d.ClockOffsets = nil // they are only lent
}

// details begin after a finding's first clause: the figure in the file, the advice, and any more findings.
var details = regexp.MustCompile(`(, though |[:;] | \(\pL).*`)

// headline is as much of a mismatch as a sentence has room for. The event and the driver's own status have it whole.
func headline(mismatch string) string {
	if mismatch == "" {
		return ""
	}
	return details.ReplaceAllString(mismatch, "")
}

func (d *driver) starting(now float64) bool {
	return d.Fault != "" && !d.Fatal && !d.started && now-d.watchedFrom < startUp
}

// restraint ends a sentence that begins "slowed", if the driver has lowered the limits or changes the commands.
func (d *driver) restraint(now float64) string {
	switch {
	case d.Late != "" && now-d.lateFrom >= window:
		return slowedByLateness(d.Late)
	case d.Limits != msgs.Limits{}:
		return ", since " + headline(d.Mismatch)
	case d.guarding && d.quoted != "":
		return " while " + d.quoted
	case d.guarding:
		return " by the guard"
	default:
		return ""
	}
}

func slowedByLateness(stream string) string { return ", since " + stream + " is late" }

// Driver says what is amiss with the driver by one status alone, and is empty if nothing is.
func Driver(s *msgs.DriverStatus) string {
	switch {
	case s.Fault != "":
		return s.Fault
	case s.Mismatch != "":
		return s.Mismatch
	case s.Blocked:
		return "held" + heldByGuard
	case s.Late != "":
		return "slowed" + slowedByLateness(s.Late)
	default:
		return s.Warning
	}
}
