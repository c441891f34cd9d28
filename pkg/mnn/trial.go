package mnn

import (
	"math/rand/v2"

	"modnav/pkg/geom"
)

const (
	trialCourses   = 200
	trialDecisions = 1500
	// hopeless is the number of contacts that ends a trial early.
	hopeless = 20
)

// A Trial is the record of driving across random rooms. A low error says little: networks that meet the paper's
// errors may still collide in one room of ten.
type Trial struct {
	Courses  int `json:"courses"`
	Reached  int `json:"reached"`
	Contacts int `json:"contacts"`
}

// Passed reports whether the robot touched nothing, and reached 95% of its goals.
func (t Trial) Passed() bool { return t.Contacts == 0 && 100*t.Reached >= 95*t.Courses }

// faults ranks trials that failed. A contact is worse than a goal missed.
func (t Trial) faults() int { return trialCourses - t.Reached + 4*t.Contacts }

// Drive tries a reflex, under the supervisor and the memory, in rooms that depend only on the seed. The robot makes
// each manoeuvre exactly, and nothing guards it.
func Drive(reflex Reflex, supervisory *Network, seed uint64) (t Trial) {
	const halfSide, end, roomy, arrived = 5.0, 4.3, 0.3, 0.3
	navigator := newNavigator(reflex, supervisory, DefaultConstants())
	for stream := uint64(0); t.Courses < trialCourses && t.Contacts < hopeless; stream++ {
		rng := rand.New(rand.NewPCG(seed, stream))
		room := newTrainingWorld(halfSide, rng)
		pose := randomPose(rng)
		goal := geom.Vec{X: end, Y: between(rng, -2, 2)}
		pose.X = -end
		if min(room.clearance(pose.Position()), room.clearance(goal)) < roomy {
			continue
		}
		t.Courses++
		navigator.Reset()
		for range trialDecisions {
			if turn := navigator.Decide(room.sense(pose, rng), pose, goal, false).Turn; turn != 0 {
				pose.Yaw += turn
				continue
			}
			pose = pose.Compose(geom.Pose{X: teacherStride})
			if room.clearance(pose.Position()) <= 0 {
				t.Contacts++
				break
			}
			if pose.Position().Dist(goal) < arrived {
				t.Reached++
				break
			}
		}
	}
	return t
}
