package calibration

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// anyBase is where a measurement starts from, whatever a file claims. It has the file's kind of drive and its dead band,
// which choose the model and are not measured.
func anyBase(file *robot.Robot) *robot.Robot {
	const unlimited = 100
	base := &robot.Robot{
		Footprint: geom.Disc(0.25), MaxSpeed: unlimited, MaxReverseSpeed: unlimited, MaxTurnRate: unlimited,
		MaxAcceleration: 2, MaxTurnAcceleration: 4, CommandDelay: 0.1, MotorLag: 0.05, DeadBand: file.DeadBand,
	}
	switch file.Drive() {
	case robot.Mecanum:
		base.MaxSideSpeed = unlimited
	case robot.Car:
		base.MinTurnRadius = 1
	}
	return base
}

// Conclude is for the end of a bag. It returns the base as the messages alone show it, and leaves Base held against the file.
func (in *Inspector) Conclude() (measured *Response) {
	base := in.Base.file
	if base.Drive() == robot.Car {
		base.MinTurnRadius = in.Base.tightestBend()
	}
	measured, in.Base = in.Base.describedAs(&base), in.Base.describedAs(&in.file)
	measured.Conclude()
	measured.polish()
	in.Base.Conclude()
	if in.Base.compare(ResponseTime) != 0 { // the lines to put in the file are those that were measured
		if whole, shown := measured.Measure(ResponseTime); shown {
			in.Base.believed[ResponseTime], in.Base.believed[MotorLag] = whole.Value, min(whole.Value, measured.best[MotorLag])
		}
	}
	return measured
}

// polish tries the fit from either side of its response time. Sparse odometry leaves many shallow minima, and a Measure
// that comes on a lower one than the fit's cannot tell how sure it is.
func (r *Response) polish() {
	if r.variance == 0 {
		return
	}
	for _, start := range [...]model{r.best, r.believed} {
		for _, seconds := range [...]float64{-0.05, 0, 0.05} {
			r.held = start
			r.held[ResponseTime] = max(0, r.best[ResponseTime]+seconds)
			r.fit.minimise(r.held[:], int(ResponseTime))
			if cost := r.fit.minimise(r.held[:], noneHeld); cost < r.least {
				r.best, r.least = r.held, cost
			}
		}
	}
}

// describedAs returns a Response that shares the data, and has concluded nothing from them.
func (r *Response) describedAs(file *robot.Robot) *Response {
	other := NewResponse(file, r.capacity)
	other.commands = r.commands
	other.samples = r.samples
	other.period = r.period
	return other
}

// tightestBend is the least radius among the brisker turns, which noise does not swamp.
func (r *Response) tightestBend() float64 {
	const least, straight = 0.05, 100.0
	radius, brisk := straight, r.extremes()[TopTurnRate]/2
	for _, s := range r.samples {
		if math.Abs(s.TurnRate) > brisk {
			radius = min(radius, math.Abs(s.Speed/s.TurnRate))
		}
	}
	return max(least, radius)
}
