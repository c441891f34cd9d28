// Package view is the node behind the live page. It listens only while someone looks, and turns their orders into the
// messages that rviz would send.
package view

import (
	"errors"
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/site"
)

const (
	period = 1.0 / 7
	// linger is for how long the node stays awake with nobody looking, so that a page that reloads costs no second waking.
	linger = 3.0
	// How far out a pose may be that is pointed at on a map, at one deviation. rviz says the same.
	pointedSpread, pointedTurn = 0.5, math.Pi / 12
)

// A Page is what the node feeds. Its methods are called as the node's handlers.
type Page interface {
	// Frame shows the present moment.
	Frame()
	// SiteReplaced says that someone else has published a site, as a change of map does.
	SiteReplaced(*site.Site)
}

// View is the node. Its methods must be called as its handlers.
type View struct {
	node     bus.Node
	settings *nodes.Settings

	viewers  int
	lastSeen float64
	ownSite  string // the last that this node published, as text

	goals    bus.Publisher[msgs.PoseStamped]
	names    bus.Publisher[msgs.String]
	cancels  bus.Publisher[msgs.Empty]
	poses    bus.Publisher[msgs.PoseWithCovarianceStamped]
	sites    bus.Publisher[site.Site]
	rechecks bus.Publisher[msgs.Recheck]
}

// Start runs the node, paused until the first viewer arrives.
func Start(n bus.Node, s *nodes.Settings, page Page) *View {
	v := &View{
		node: n, settings: s,
		goals:    bus.Advertise(n, topics.GoalPose),
		names:    bus.Advertise(n, topics.GoalName),
		cancels:  bus.Advertise(n, topics.CancelGoal),
		poses:    bus.Advertise(n, topics.InitialPose),
		sites:    bus.Advertise(n, topics.Site),
		rechecks: bus.Advertise(n, topics.Recheck),
	}
	bus.Subscribe(n, topics.Site, func(m *site.Site) {
		if fmt.Sprint(*m) != v.ownSite {
			page.SiteReplaced(m)
		}
	})
	v.keepUpWithCells()
	n.EverySteady(period, func() {
		if v.viewers > 0 {
			v.lastSeen = n.Steady()
			page.Frame()
		} else if n.Steady()-v.lastSeen > linger {
			n.Pause(true)
		}
	})
	n.Pause(true)
	return v
}

// keepUpWithCells asks fusion for its whole grid whenever changes to it have been missed, as they are in a pause.
func (v *View) keepUpWithCells() {
	var latest uint32
	whole := false
	bus.Subscribe(v.node, topics.SensedCells, func(m *msgs.SensedCells) {
		whole = m.Whole || whole && m.Sequence == latest+1
		latest = m.Sequence
	})
	v.node.OnTimeJump(func() { whole = false })
	v.node.EverySteady(1, func() {
		if !whole {
			v.rechecks.Publish(&msgs.Recheck{})
		}
	})
}

// Arrive counts a viewer in.
func (v *View) Arrive() {
	v.viewers++
	v.lastSeen = v.node.Steady()
	v.node.Pause(false)
}

// Leave counts one out.
func (v *View) Leave() { v.viewers-- }

// Watched reports whether anyone is looking.
func (v *View) Watched() bool { return v.viewers > 0 }

// Go sends a goal in the map's frame.
func (v *View) Go(goal site.Place) error {
	message := msgs.PoseStamped{Header: v.header(), Pose: msgs.PoseOf(goal.Pose)}
	if !goal.HasYaw {
		message.Pose.Orientation = msgs.Quaternion{}
	}
	return send(v.goals, &message, "the mission node")
}

// GoTo sends the robot round one of the site's routes, or onto a dock.
func (v *View) GoTo(name string) error {
	if v.settings.ROS1 {
		return errors.New("routes and docks need ROS 2")
	}
	return send(v.names, &msgs.String{Data: name}, "the mission node")
}

// Cancel ends the goal, whoever gave it.
func (v *View) Cancel() error { return send(v.cancels, &msgs.Empty{}, "the mission node") }

// CheckPose says why the robot cannot be told where it is, if it cannot.
func CheckPose(s *nodes.Settings) error {
	if s.Mapping || s.MapFrame == s.OdomFrame {
		return errors.New("with no saved map the robot counts from where it started, so it takes no pose")
	}
	return nil
}

// SetPose tells the robot roughly where on the map it is.
func (v *View) SetPose(pose geom.Pose) error {
	if err := CheckPose(v.settings); err != nil {
		return err
	}
	message := msgs.PoseWithCovarianceStamped{Header: v.header(), Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(pose)}}
	doubt := &message.Pose.Covariance
	doubt[0], doubt[7], doubt[35] = pointedSpread*pointedSpread, pointedSpread*pointedSpread, pointedTurn*pointedTurn
	return send(v.poses, &message, "a localiser")
}

// SetSite has the other nodes obey a site from now on.
func (v *View) SetSite(s *site.Site) {
	v.ownSite = fmt.Sprint(*s)
	v.sites.Publish(s)
}

func (v *View) header() msgs.Header { return msgs.HeaderAt(v.node.Now(), v.settings.MapFrame) }

func send[M any](out bus.Publisher[M], message *M, to string) error {
	if !out.Heard() {
		return errors.New("nothing listens: " + to + " is not running, or cannot be heard")
	}
	out.Publish(message)
	return nil
}
