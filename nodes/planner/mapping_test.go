package planner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

func newMappingRig(t *testing.T) *rig {
	r := newRig(t, nodes.Full, "map")
	r.bus.Kill("planner")
	r.settings.Mapping = true
	Start(r.bus.Node("planner"), r.settings)
	return r
}

func (r *rig) detourTo(goal geom.Vec) float64 {
	r.giveGoal(goal)
	r.wantRoute("to measure")
	return geom.PathLength(r.route.Points) - goal.Len()
}

func TestAClosureMovesWhatWasSensedAlongTheLoop(t *testing.T) {
	for _, forgotten := range []bool{false, true} {
		r := newMappingRig(t)
		early, earlyIDs := wall(0, vec(-5, -2), vec(-5, 2))
		late, lateIDs := wall(1000, vec(5, -2), vec(5, 2))
		r.sense(msgs.SensedCells{Occupied: early})
		between := r.node.Now()
		r.sense(msgs.SensedCells{Occupied: late})
		if ids := append(earlyIDs, lateIDs...); forgotten {
			r.sense(msgs.SensedCells{Cleared: ids, Forgotten: ids})
		}
		assert.Greater(t, r.detourTo(vec(8, 0)), 1.0)

		shifts := []msgs.MapShift{{}, {Since: between, By: geom.Pose{Y: 6}}}
		bus.Advertise(r.node, topics.MapShifts).Publish(&msgs.MapShifts{Shifts: shifts})
		r.odomInMap, r.pose = &shifts[1].By, shifts[1].By.Inverse() // so the robot is still at the origin
		r.bus.Run(0.3)
		assert.Less(t, r.detourTo(vec(8, 0)), 0.1)
		assert.Greater(t, r.detourTo(vec(6, 7.2)), 0.5)
		assert.Greater(t, r.detourTo(vec(-8, 0)), 1.0, "what was sensed before the loop stays")
	}
}

func TestForgottenWallsNeverShutTheOnlyWay(t *testing.T) {
	r := newMappingRig(t)
	corners := []geom.Vec{vec(5, -1), vec(7, -1), vec(7, 1), vec(5, 1), vec(5, -1)}
	for i := range 4 {
		cells, ids := wall(uint32(100*i), corners[i], corners[i+1])
		r.sense(msgs.SensedCells{Occupied: cells})
		r.sense(msgs.SensedCells{Cleared: ids, Forgotten: ids})
	}
	assert.Less(t, r.detourTo(vec(6, 0)), 0.1)
	assert.Greater(t, r.detourTo(vec(8, 0)), 0.5, "and count again for the next goal")
}
