package view_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes/view"
	"modnav/pkg/geom"
	"modnav/pkg/site"
	"modnav/test/rig"
)

type page struct{ frames, sites int }

func (p *page) Frame()                  { p.frames++ }
func (p *page) SiteReplaced(*site.Site) { p.sites++ }

func start(t *testing.T) (*rig.Alone, *view.View, *page) {
	a, shown := rig.NewAlone(t, "turtlebot3"), &page{}
	return a, view.Start(a.Node("view"), &a.Settings, shown), shown
}

func TestFramesAreMadeOnlyWhileSomeoneLooks(t *testing.T) {
	a, v, shown := start(t)
	a.Run(5)
	assert.Zero(t, shown.frames)
	v.Arrive()
	a.Run(5)
	assert.InDelta(t, 35, shown.frames, 1)
	v.Leave()
	shown.frames = 0
	a.Run(5)
	assert.Zero(t, shown.frames)
}

func TestTheWholeGridIsAskedForOnlyAfterAChangeWasMissed(t *testing.T) {
	a, v, _ := start(t)
	asked := rig.Hear(a, topics.Recheck)
	v.Arrive()
	a.Run(0)
	rig.Say(a, topics.SensedCells, msgs.SensedCells{Whole: true, Sequence: 1})
	rig.Say(a, topics.SensedCells, msgs.SensedCells{Sequence: 2})
	a.Run(3)
	assert.Zero(t, asked.Count)
	rig.Say(a, topics.SensedCells, msgs.SensedCells{Sequence: 4})
	a.Run(1.5)
	assert.Positive(t, asked.Count)
}

func TestAGoalThatNobodyWouldHearIsRefused(t *testing.T) {
	a, v, _ := start(t)
	goal := site.Place{Pose: geom.Pose{X: 2, Y: 1}}
	require.ErrorContains(t, v.Go(goal), "the mission node is not running")
	sent := rig.Hear(a, topics.GoalPose)
	require.NoError(t, v.Go(goal))
	a.Run(0)
	assert.Equal(t, msgs.Pose{Position: msgs.Point{X: 2, Y: 1}}, sent.Latest.Pose, "it has no heading")
	assert.Equal(t, "map", sent.Latest.Header.FrameID)
}
