package course

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	smoothingPasses = 30
	// farthestShift is how far smoothing may move a pose.
	farthestShift = 0.15
	settled       = 0.0002 // metres and radians
)

// Smooth returns a path with its zigzags and corners rounded off, pose for pose, and headed the way that it goes.
// Its ends stay, and so do the places where it stops to reverse or turn. Room measures the gap about the body at a
// pose, and no pose is moved to where that is both small and less than before.
func Smooth(path []geom.Pose, room func(geom.Pose) float64) []geom.Pose {
	smooth, headed := slices.Clone(path), hasHeadings(path)
	var loose []movablePose
	for i := 1; i+1 < len(path); i++ {
		if l, ok := loosen(path, i, headed); ok {
			smooth[i].Yaw = l.heading(path)
			l.room = min(leeway, room(smooth[i]))
			loose = append(loose, l)
		}
	}
	for range smoothingPasses {
		for _, l := range loose {
			here := &smooth[l.index]
			between := smooth[l.index-1].Position().Lerp(smooth[l.index+1].Position(), l.share)
			moved := geom.At(here.Position().Lerp(between, 0.5), l.heading(smooth))
			if moved.Position().Dist(here.Position())+math.Abs(geom.Wrap(moved.Yaw-here.Yaw)) < settled {
				continue // as most are, and to measure the room is dear
			}
			if moved.Position().Dist(path[l.index].Position()) <= farthestShift && room(moved) >= l.room {
				*here = moved
			}
		}
	}
	return smooth
}

// A movablePose is what smoothing keeps of a pose that it may move.
type movablePose struct {
	index int
	share float64 // of the way from the pose before to the one after
	slant float64 // of the body from the way that it goes
	room  float64
}

func (l movablePose) heading(path []geom.Pose) float64 {
	return geom.Wrap(path[l.index+1].Position().Sub(path[l.index-1].Position()).Angle() + l.slant)
}

// loosen reports false for a pose at which the robot stops, or that it passes sideways.
func loosen(path []geom.Pose, i int, headed bool) (movablePose, bool) {
	const cusp = -0.5 // the cosine of a turn that goes back the way that it came
	in := path[i].Position().Sub(path[i-1].Position())
	out := path[i+1].Position().Sub(path[i].Position())
	if min(in.Len(), out.Len()) < samePose || in.Dot(out) < cusp*in.Len()*out.Len() {
		return movablePose{}, false
	}
	l := movablePose{index: i, share: in.Len() / (in.Len() + out.Len())}
	gear := gearBetween(path[i], path[i+1])
	if headed && gear == robot.Reverse {
		l.slant = math.Pi
	}
	return l, !headed || gear != robot.Sideways
}
