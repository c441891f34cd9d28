package protocol_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"modnav/hardware/pioneer/protocol"
)

func fromHex(text string) []byte {
	data, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		panic(err)
	}
	return data
}

func readAll(source io.Reader) (packets []protocol.Packet) {
	for reader := protocol.NewReader(source); ; {
		p, err := reader.Next()
		if err != nil {
			return packets
		}
		packets = append(packets, p)
	}
}

// These bytes are worked out from the protocol's description, not captured from a robot.
var commands = []struct {
	payload  []byte
	argument float64
	frame    string
}{
	{protocol.Sync0.Alone(), 0, "FA FB 03 00 00 00"},
	{protocol.Sync1.Alone(), 0, "FA FB 03 01 00 01"},
	{protocol.Sync2.Alone(), 0, "FA FB 03 02 00 02"},
	{protocol.Open.With(1), 1, "FA FB 06 01 3B 01 00 02 3B"},
	{protocol.Enable.With(1), 1, "FA FB 06 04 3B 01 00 05 3B"},
	{protocol.Speed.With(300), 300, "FA FB 06 0B 3B 2C 01 37 3C"},
	{protocol.Speed.With(-300), -300, "FA FB 06 0B 1B 2C 01 37 1C"},
	{protocol.TurnRate.With(-45), -45, "FA FB 06 15 1B 2D 00 42 1B"},
	{protocol.TurnRate.With(-0.4), 0, "FA FB 06 15 3B 00 00 15 3B"},
	{protocol.Speed.With(math.NaN()), 0, "FA FB 06 0B 3B 00 00 0B 3B"},
	{protocol.Speed.With(1e9), 32767, "FA FB 06 0B 3B FF 7F 0A BA"},
}

func TestCommandBytes(t *testing.T) {
	for _, c := range commands {
		if got := fmt.Sprintf("% X", protocol.Frames(c.payload)); got != c.frame {
			t.Errorf("wrote %s, want %s", got, c.frame)
		}
		packets := readAll(bytes.NewReader(fromHex(c.frame)))
		if len(packets) != 1 || packets[0].AfterNoise {
			t.Fatalf("%s reads as %v", c.frame, packets)
		}
		if command, argument := protocol.ParseCommand(packets[0].Payload); byte(command) != c.payload[0] || argument != c.argument {
			t.Errorf("%s reads as command %d with %g", c.frame, command, argument)
		}
	}
}

// Type, x, y, heading, wheels, battery, stalls and bumpers, set-point, flags, compass, and two echoes.
var status = fromHex("33 E803 FF7F 00FC 6400 2C01 7D 01 04 0000 2300 00 02 03 D204 0B 8813")

func TestStatusBytes(t *testing.T) {
	want := protocol.State{
		X: 1000, Y: 32767, Heading: -1024, Left: 100, Right: 300, Battery: 125, LeftAndRear: 1, RightAndFront: 4, Flags: 0x23,
	}
	for _, tail := range []string{"", "00 05 00 FF 00", "00 05 00 FF 00 7D00 00 2003 0000"} {
		s, ok := protocol.ParseStatus(slices.Concat(status, fromHex(tail)))
		if !ok || s.State != want || !slices.Equal(s.Echoes, []protocol.Echo{{Sonar: 3, Range: 1234}, {Sonar: 11, Range: 5000}}) {
			t.Errorf("with the tail %q, read %+v", tail, s)
		}
		if !bytes.Equal(s.Payload(), status) {
			t.Errorf("wrote % X", s.Payload())
		}
	}
	for length := range len(status) {
		if _, ok := protocol.ParseStatus(status[:length]); ok {
			t.Errorf("accepted the first %d bytes", length)
		}
	}
	if v := protocol.Models["p3dx-sh"].Velocity(&want); math.Abs(v.Speed-0.2) > 1e-9 || math.Abs(v.TurnRate-0.56) > 1e-9 {
		t.Errorf("the velocity is %v, want 0.2 m/s and 0.56 rad/s", v)
	}
}

var config = slices.Concat([]byte("\x20Pioneer\x00p3dx-sh\x001234\x00"), fromHex("00 6801 DC05 2C01 D007 E803"),
	[]byte("lab\x00"), fromHex("64 00 00 0000 0100 00 7300 BA40 D007 01 C800"), make([]byte, 30), fromHex("00 05 00"))

func TestIdentityAndConfigBytes(t *testing.T) {
	want := protocol.Identity{Name: "lab", Type: "Pioneer", Subtype: "p3dx-sh"}
	if got, ok := protocol.ParseIdentity([]byte("\x02lab\x00Pioneer\x00P3DX-SH\x00")); !ok || got != want {
		t.Errorf("the identity is %+v", got)
	}
	if got, ok := protocol.ParseConfig(config); !ok || got != (protocol.Config{
		Identity:    want,
		Ceilings:    protocol.Ceilings{TopTurnRate: 360, TopSpeed: 1500, TopTurnAcceleration: 300, TopAcceleration: 2000},
		Fittings:    protocol.Fittings{StatusPeriod: 100, FrontSonar: 1, LowBattery: 115, Watchdog: 2000},
		BumperRings: protocol.BumperRings{RearBumpers: 5},
	}) {
		t.Errorf("the configuration is %+v", got)
	}
	if got, ok := protocol.ParseConfig(config[:len(config)-9]); !ok || got.FrontBumpers == 0 {
		t.Errorf("a configuration that ends before its bumpers is %+v", got)
	}
}

func TestAnyDamageCostsOnlyItsOwnFrame(t *testing.T) {
	frame, next := protocol.Frames(status), protocol.Speed.With(300)
	for i := range frame {
		damaged := [][]byte{slices.Delete(slices.Clone(frame), i, i+1), frame[:max(i, 1)]}
		for bit := range 8 {
			flipped := slices.Clone(frame)
			flipped[i] ^= 1 << bit
			damaged = append(damaged, flipped)
		}
		for _, before := range damaged {
			got := readAll(iotest.OneByteReader(bytes.NewReader(slices.Concat(before, protocol.Frames(next)))))
			if len(got) != 1 || !bytes.Equal(got[0].Payload, next) || !got[0].AfterNoise {
				t.Fatalf("after % X, read %v", before, got)
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, c := range commands {
		f.Add(fromHex(c.frame))
	}
	f.Add(protocol.Frames(status, config))
	f.Add(fromHex("FA FB FF FA FB 02 00 00 FA"))
	f.Fuzz(func(t *testing.T, noise []byte) {
		// Noise may take the start of one frame for the end of its own, but no more.
		packets := readAll(iotest.OneByteReader(bytes.NewReader(slices.Concat(noise, protocol.Frames(status, status)))))
		if len(packets) == 0 || !bytes.Equal(packets[len(packets)-1].Payload, status) {
			t.Fatalf("the reader did not recover: %v", packets)
		}
		for _, p := range packets {
			protocol.ParseCommand(p.Payload)
		}
	})
}

func FuzzPayloads(f *testing.F) {
	f.Add(status)
	f.Add(config)
	f.Add([]byte("\x02a\x00b\x00c\x00"))
	f.Fuzz(func(t *testing.T, payload []byte) {
		if s, ok := protocol.ParseStatus(payload); ok {
			if again, ok := protocol.ParseStatus(s.Payload()); !ok || again.State != s.State || !slices.Equal(again.Echoes, s.Echoes) {
				t.Errorf("%+v comes back as %+v", s, again)
			}
		}
		if c, ok := protocol.ParseConfig(payload); ok {
			if again, ok := protocol.ParseConfig(c.Payload()); !ok || again != c {
				t.Errorf("%+v comes back as %+v", c, again)
			}
		}
		if i, ok := protocol.ParseIdentity(payload); ok && i.Subtype != strings.ToLower(i.Subtype) {
			t.Errorf("the subtype %q is not in lower case", i.Subtype)
		}
	})
}
