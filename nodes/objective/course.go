package objective

import (
	"modnav/msgs"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/robot"
)

// setCourse keeps the path up with the mission's course, and reports whether there is one.
func (f *full) setCourse() bool {
	t := &f.situation
	if f.goal.Way == msgs.WayTeleop {
		return false
	}
	if f.course.Serial != f.serial || len(f.waypoints) == 0 {
		f.waypoints = f.course.Waypoints(f.waypoints[:0])
		f.serial = f.course.Serial
		t.Progress = trajectory.Progress{}
		// Nobody has checked a path, so the robot may swerve from it. From an exact course it can only brake.
		t.Planned = f.goal.Way == msgs.WayExact
		f.takeWaypoints()
	}
	return len(f.waypoints) > 0
}

// endsCourse reports whether the robot has driven all of its course, which may come by its end before that.
func (f *full) endsCourse(here *motion.State) bool {
	t := &f.situation
	if t.Path == nil {
		return false
	}
	end := f.waypoints[len(f.waypoints)-1]
	if end.Gear != robot.Free {
		return t.Arrived || f.path.Finished(t.Progress)
	}
	toEnd := here.Advance(here.Velocity, f.robot.MotorLag).Position().Dist(end.Position())
	return f.path.Remaining(t.Progress) < f.goal.Tolerance && f.arrives(t.Arrived, toEnd, toEnd)
}

// sampleOnly offers the one trajectory that does as the goal says.
func (f *full) sampleOnly(set *trajectory.Set) {
	t := &f.situation
	t.Last = trajectory.Manoeuvre{}
	t.Breadth = trajectory.Narrow
	t.Stay = f.robot.Limit(f.goal.Teleop)
	f.sampler.Sample(t, set)
	set.Trajectories = set.Trajectories[:1]
	if only := &set.Trajectories[0]; f.goal.Way == msgs.WayTeleop && only.Limit == trajectory.Waiting {
		only.Limit = trajectory.Teleoperated
	}
}
