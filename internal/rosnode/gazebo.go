package rosnode

import (
	"errors"
	"fmt"

	"modnav/hardware/gazebo"
)

// Gazebo is the node that completes a world that `modnav gazebo write` has made.
const Gazebo = "gazebo"

func (b *binder) startGazebo() error {
	b.chooseScenario()
	if b.err != nil {
		return b.err
	}
	if b.scenario == nil {
		return errors.New("parameter scenario is not set; give the gazebo node the scenario that Gazebo runs")
	}
	if err := gazebo.Check(b.scenario); err != nil {
		return err
	}
	gazebo.Start(b.node, b.scenario)
	goal, frame := gazebo.Goal(b.scenario)
	b.node.Log().Info(fmt.Sprintf("%s is in Gazebo, in %s, whose goal is (%.2f, %.2f) in %s",
		b.scenario.Robot.Name, b.scenario.Name, goal.X, goal.Y, frame))
	return nil
}
