package cmdvel

import (
	"log/slog"
	"slices"
	"strings"
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

func TestFieldReport18ABaseOfEitherTypeIsFoundAndFirstStopped(t *testing.T) {
	for _, takes := range []string{Twist, TwistStamped} {
		b := inproc.New(1, slog.DiscardHandler)
		const topic = "commands/velocity"
		base := OfType(b.Node("driver"), topic, Auto, "")
		if fault := base.Status().Fault; !strings.Contains(fault, "nothing subscribes to "+topic) {
			t.Errorf("with no base, the fault is %q", fault)
		}
		var speeds []float64
		hear := func(m *msgs.Twist) { speeds = append(speeds, m.Linear.X) }
		if takes == Twist {
			bus.Subscribe(b.Node("base"), topics.CmdVel.Named(topic), hear)
		} else {
			bus.Subscribe(b.Node("base"), topics.CmdVelStamped.Named(topic), func(m *msgs.TwistStamped) { hear(&m.Twist) })
		}
		fault := base.Status().Fault
		b.Run(0.1)
		base.Drive(geom.Velocity{Speed: 1})
		b.Run(0.1)
		if fault != "" || !slices.Equal(speeds, []float64{0, 1}) {
			t.Errorf("a base that takes %s was sent %v, with the fault %q", takes, speeds, fault)
		}
	}
}
