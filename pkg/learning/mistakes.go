package learning

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"modnav/pkg/mnn"
	"modnav/pkg/robot"
)

const (
	// A case is a mistake if it lost this share of its time more than the network said.
	muchMore = 0.2
	// enoughBlame is how much one module must have to answer for since the last lesson. With less, chance picks the module.
	enoughBlame = 100.0
	longStreak  = 15 // cases, of which there are 16 a second

	remembered   = 20_000 // cases
	refitUpdates = 200_000
	// No weight moves further than lessonBound in one lesson, nor than lifeBound from where training left it.
	lessonBound, lifeBound = 0.3, 1.5
	// leastGain is the share of its error that a lesson must take off a module, on cases that it was not trained on.
	leastGain = 0.01
)

// A Learner finds the module that was wrong, and retrains that one alone.
type Learner struct {
	weights *mnn.Weights
	robot   robot.Robot
	random  *rand.Rand

	outcomes []mnn.Outcome
	blame    [mnn.Quadrants]float64
	mistakes int
	streak   float64 // about how many of the latest cases were mistakes
}

// NewLearner starts from weights, which it never changes.
func NewLearner(w *mnn.Weights, r robot.Robot) *Learner {
	return &Learner{weights: w, robot: r, random: rand.New(rand.NewPCG(w.Seed, 0))}
}

// A Lesson is one attempt to mend a module.
type Lesson struct {
	Quadrant mnn.Quadrant
	Mistakes int
	// Weights are the new ones, or nil if the change was Refused.
	Weights *mnn.Weights
	Refused error
}

func (l *Lesson) String() string {
	text := fmt.Sprintf("retrained %s after %d mistakes", l.Quadrant.Module(), l.Mistakes)
	if l.Refused != nil {
		return fmt.Sprintf("%s, and dropped the change: %v", text, l.Refused)
	}
	return text + ", and kept the change"
}

// Review takes the cases of one goal. It returns nil unless one module now has enough to answer for.
func (l *Learner) Review(cases []Case) *Lesson {
	pricer := l.weights.Pricer()
	for i := range cases {
		l.judge(pricer, &cases[i])
		l.outcomes = append(l.outcomes, cases[i].Outcome)
	}
	l.outcomes = slices.Delete(l.outcomes, 0, max(0, len(l.outcomes)-remembered))
	worst := slices.Max(l.blame[:])
	if worst < enoughBlame {
		return nil
	}
	lesson := &Lesson{Quadrant: mnn.Quadrant(slices.Index(l.blame[:], worst)), Mistakes: l.mistakes}
	l.blame, l.mistakes = [mnn.Quadrants]float64{}, 0
	lesson.Weights, lesson.Refused = l.retrain(lesson.Quadrant)
	if lesson.Refused == nil {
		l.weights = lesson.Weights
	}
	return lesson
}

// judge shares a mistake among the modules, by how much each fell short, and by what was found late on its side.
func (l *Learner) judge(p *mnn.Pricer, c *Case) {
	if c.Total()-p.Loss(&c.View) < muchMore && !c.Checked && !c.Bumped {
		l.streak *= 0.9
		return
	}
	// One bad place gives mistakes for as long as the robot is held there, and must not outweigh a side that is always wrong.
	weight := 1 / (1 + l.streak*l.streak/(longStreak*longStreak))
	if c.Bumped {
		weight = enoughBlame
	}
	l.mistakes++
	l.streak++
	for q, said := range p.Losses(&c.View) {
		l.blame[q] += weight * (max(0, min(1, c.Lost[q])-said) + c.Late[q])
	}
}

func (l *Learner) retrain(q mnn.Quadrant) (*mnn.Weights, error) {
	// Neighbouring cases are much alike, so those that are held back are whole stretches.
	const stretch, heldBack = 50, 4
	var training, test []mnn.Pattern
	for i, pattern := range q.Patterns(l.outcomes) {
		if i/stretch%heldBack == 1 {
			test = append(test, pattern)
		} else {
			training = append(training, pattern)
		}
	}
	if len(test) == 0 {
		return nil, fmt.Errorf("%d cases are too few to test it on", len(training))
	}
	before := l.weights.Pricer().Quadrants[q]
	after := mnn.Refit(before, training, refitUpdates, l.random)
	after.Confine(before, lessonBound)
	after.Confine(l.weights.Network(q.Module()), lifeBound)
	if after.MeanSquaredError(test) > (1-leastGain)*before.MeanSquaredError(test) {
		return nil, fmt.Errorf("it foretold %d other cases no better", len(test))
	}
	changed := l.weights.Taught(q.Module(), after)
	if err := Trial(changed.Pricer(), &l.robot, l.outcomes[len(l.outcomes)-1].View.RangeOnly > 0); err != nil {
		return nil, fmt.Errorf("it failed the driving trial: %w", err)
	}
	return changed, nil
}
