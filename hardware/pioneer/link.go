package pioneer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"modnav/hardware/pioneer/protocol"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	// commandLife is how long a velocity is obeyed. The firmware would keep it for as long as it hears anything.
	commandLife = 500 * time.Millisecond
	lostAfter   = 2 * time.Second // without a status. The driver stops the robot long before, for want of odometry.
	retryPause  = 500 * time.Millisecond
)

// A link keeps the robot connected, on a goroutine of its own, so that it stops the robot even if the node hangs.
type link struct {
	port      Port
	robot     robot.Robot
	catalogue Catalogue
	commands  chan command // holds the newest

	// These are called on the link's goroutine.
	connected func(handshakeInfo)
	reported  func(report)
	failed    func(error)
}

type command struct {
	velocity geom.Velocity
	given    time.Time
}

// A report is a status as it arrived.
type report struct {
	protocol.Status
	arrived  time.Time
	damaged  int  // stretches of noise since the last report
	enabling bool // the motors are off, and have been asked to come on
}

// drive never waits. It has one caller at a time.
func (l *link) drive(v geom.Velocity) {
	l.discardCommand()
	l.commands <- command{v, time.Now()}
}

func (l *link) discardCommand() {
	select {
	case <-l.commands:
	default:
	}
}

func (l *link) run(ctx context.Context) {
	var g handshakeInfo
	for rate := 0; ctx.Err() == nil; {
		port, err := l.port.Open(ctx, baudRates[rate])
		if err == nil {
			s := newSession(port)
			err = l.converse(ctx, s, &g)
			s.close()
			if !s.heard && errors.Is(err, errSilent) {
				rate = (rate + 1) % len(baudRates)
			}
		}
		if err == nil {
			return
		}
		l.failed(err)
		if !errors.Is(err, errSilent) { // which has taken its time already
			select {
			case <-ctx.Done():
			case <-time.After(retryPause):
			}
		}
	}
}

// converse returns nil when the context has ended.
func (l *link) converse(ctx context.Context, s *session, g *handshakeInfo) error {
	if err := s.greet(g); err != nil {
		return err
	}
	defer s.leave()
	if err := l.suits(g); err != nil {
		return err
	}
	l.connected(*g)
	g.before = nil
	return l.stream(ctx, s)
}

// stream answers every status with a velocity and never with a bare pulse, so that noise cannot lose a stop.
func (l *link) stream(ctx context.Context, s *session) error {
	l.discardCommand()
	care := keepAlive{limits: limitCommands(&l.robot), enabling: true}
	s.send(care.limits...)
	var velocity geom.Velocity
	var sent time.Time
	damaged := 0
	expiry, silence := time.NewTimer(commandLife), time.NewTimer(lostAfter)
	for s.err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-silence.C:
			return errors.New("the robot has fallen silent; check its power and the cable")
		case <-expiry.C:
			velocity = geom.Velocity{}
		case c := <-l.commands:
			velocity = c.velocity
			expiry.Reset(commandLife - time.Since(c.given))
		case packet, open := <-s.packets:
			if !open {
				return errClosed
			}
			if packet.AfterNoise {
				damaged++
			}
			status, ok := protocol.ParseStatus(packet.Payload)
			if !ok {
				continue
			}
			silence.Reset(lostAfter)
			if status.Flags&(protocol.MotorsOn|protocol.StopButton) != protocol.MotorsOn {
				velocity, sent = geom.Velocity{}, time.Time{} // or it would leap when the motors come on
			}
			// At 9600 baud the line has no room for repeats while commands flow.
			if time.Since(sent) > commandLife/5 {
				s.sendVelocity(velocity)
			}
			s.send(care.after(&status.State)...)
			l.reported(report{Status: status, arrived: packet.Arrived, damaged: damaged, enabling: care.enabling})
			damaged = 0
			continue
		}
		s.sendVelocity(velocity)
		sent = time.Now()
	}
	return s.err
}

// keepAlive repeats the settings, since the firmware acknowledges none and noise may swallow any.
type keepAlive struct {
	limits   [][]byte
	turn     int
	enabling bool
}

// after returns what to send in answer to a status.
func (u *keepAlive) after(s *protocol.State) [][]byte {
	u.turn = (u.turn + 1) % len(u.limits)
	commands := [][]byte{u.limits[u.turn]}
	// Motors that someone has switched off at the panel are left off. Those that the stop button cut come back.
	switch {
	case s.Flags&protocol.StopButton != 0:
		u.enabling = true
	case s.Flags&protocol.MotorsOn != 0:
		u.enabling = false
	case u.enabling:
		commands = append(commands, protocol.Enable.With(1))
	}
	if s.Flags&protocol.SonarOn == 0 {
		commands = append(commands, protocol.Sonar.With(1))
	}
	return commands
}

// limitCommands make the robot brake as hard as the guard counts on.
func limitCommands(r *robot.Robot) [][]byte {
	straight := r.MaxAcceleration / protocol.Millimetre
	turning := r.MaxTurnAcceleration / protocol.Degree
	return [][]byte{
		protocol.SetAcceleration.With(straight), protocol.SetAcceleration.With(-straight),
		protocol.SetTurnAcceleration.With(turning), protocol.SetTurnAcceleration.With(-turning),
		protocol.SetMaxSpeed.With(max(r.MaxSpeed, r.MaxReverseSpeed) / protocol.Millimetre),
		protocol.SetMaxTurnRate.With(r.MaxTurnRate / protocol.Degree),
	}
}

// suits refuses a description that would have the guard protect a smaller or nimbler robot than the real one.
func (l *link) suits(g *handshakeInfo) error {
	const slack = 0.02
	r, actual := &l.robot, l.catalogue.stock(g.model)
	for _, side := range []geom.Vec{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}} {
		if r.Footprint.Rim(side) < actual.Footprint.Rim(side)-slack {
			return fmt.Errorf("it is a %s, which is larger than the robot %s; set robot to %s", g.config.Subtype, r.Name, g.model.Robot)
		}
	}
	if top := float64(g.config.TopAcceleration) * protocol.Millimetre; r.MaxAcceleration > top {
		return fmt.Errorf("its firmware brakes at %.3g m/s² at most; lower max_acceleration to that", top)
	}
	if top := float64(g.config.TopTurnAcceleration) * protocol.Degree; r.MaxTurnAcceleration > top {
		return fmt.Errorf("its firmware ends a turn at %.3g rad/s² at most; lower max_turn_acceleration below that", top)
	}
	return nil
}
