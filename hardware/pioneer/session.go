package pioneer

import (
	"errors"
	"fmt"
	"io"
	"time"

	"modnav/hardware/pioneer/protocol"
	"modnav/pkg/geom"
)

const (
	answerTime  = time.Second
	quietTime   = 250 * time.Millisecond // without a status, after which the link is not open
	longestHalt = 3 * time.Second        // from the top speed, with the firmware's own gentle braking
	attempts    = 3                      // of a request that noise may swallow
)

var errSilent = errors.New("the robot does not answer; switch it on, and check the cable")

// A session is one connection. After a failure it sends and receives nothing, and err says why.
type session struct {
	port    io.ReadWriteCloser
	packets chan protocol.Packet // closed when the port fails
	err     error
	heard   bool // a frame has come, so the baud rate is right
}

// handshakeInfo is what the handshake learns.
type handshakeInfo struct {
	config protocol.Config
	model  protocol.Model
	// before is the last state of a link that was found open, or nil.
	before *protocol.State
}

var errClosed = errors.New("the connection was closed, or the cable pulled")

func newSession(port io.ReadWriteCloser) *session {
	s := &session{port: port, packets: make(chan protocol.Packet, 16)}
	go func() {
		defer close(s.packets)
		for reader := protocol.NewReader(port); ; {
			packet, err := reader.Next()
			if err != nil {
				return
			}
			s.packets <- packet
		}
	}()
	return s
}

func (s *session) close() {
	_ = s.port.Close() // nothing more could be done for a port that will not close
	for range s.packets {
		continue // lets the reader end
	}
}

func (s *session) send(payloads ...[]byte) {
	if s.err != nil {
		return
	}
	if _, err := s.port.Write(protocol.Frames(payloads...)); err != nil {
		s.err = errClosed
	}
}

func (s *session) sendVelocity(v geom.Velocity) {
	s.send(protocol.Speed.With(v.Speed/protocol.Millimetre), protocol.TurnRate.With(v.TurnRate/protocol.Degree))
}

// await passes over packets until wanted accepts one, and reports whether that was in time.
func (s *session) await(patience time.Duration, wanted func(payload []byte) bool) bool {
	for deadline := time.After(patience); s.err == nil; {
		select {
		case packet, open := <-s.packets:
			if !open {
				s.err = errClosed
			} else if s.heard = true; wanted(packet.Payload) {
				return true
			}
		case <-deadline:
			return false
		}
	}
	return false
}

// halt brings the robot to rest, and returns its last state, or nil if the link is not open.
func (s *session) halt() (last *protocol.State) {
	for began := time.Now(); time.Since(began) < longestHalt; {
		s.send(protocol.Stop.Alone())
		s.sendVelocity(geom.Velocity{})
		earlier := last
		reported := s.await(quietTime, func(payload []byte) bool {
			status, ok := protocol.ParseStatus(payload)
			if ok {
				last = &status.State
			}
			return ok
		})
		// One status at rest may be older than a command that was still on its way.
		if !reported || earlier != nil && !earlier.Moving() && !last.Moving() {
			break
		}
	}
	return last
}

// leave switches the motors off only at rest, since they are also the brakes.
func (s *session) leave() {
	s.halt()
	s.send(protocol.Enable.With(0), protocol.Close.With(1))
}

// greet opens the link. An earlier client may have left it open with the robot moving, or stopped by its watchdog
// and ready to move on at any traffic, even Sync0. So the first thing sent is a stop.
func (s *session) greet(g *handshakeInfo) error {
	if last := s.halt(); last != nil {
		g.before = last
	}
	s.send(protocol.Close.With(1))
	s.await(quietTime, func([]byte) bool { return false })

	var identity protocol.Identity
	for _, sync := range []protocol.Command{protocol.Sync0, protocol.Sync1, protocol.Sync2} {
		s.send(sync.Alone())
		if !s.await(answerTime, func(payload []byte) (ok bool) {
			identity, ok = protocol.ParseIdentity(payload)
			return ok || sync != protocol.Sync2 && protocol.Command(payload[0]) == sync
		}) {
			return s.failure(errSilent)
		}
	}
	var known bool
	g.model, known = protocol.Models[identity.Subtype]
	if !known {
		return fmt.Errorf("it is a %s %q, and only the 3-DX and the 3-AT are supported", identity.Type, identity.Subtype)
	}
	s.send(protocol.Open.With(1))
	s.sendVelocity(geom.Velocity{})
	for range attempts {
		s.send(protocol.RequestConfig.With(1))
		if s.await(answerTime, func(payload []byte) (ok bool) {
			g.config, ok = protocol.ParseConfig(payload)
			return ok
		}) {
			return nil
		}
	}
	return s.failure(errors.New("the robot does not send its configuration, which says what sonar it has"))
}

// failure prefers the port's own trouble to what followed from it.
func (s *session) failure(symptom error) error {
	if s.err != nil {
		return s.err
	}
	return symptom
}
