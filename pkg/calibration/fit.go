package calibration

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"modnav/pkg/geom"
)

// An unknown is one parameter of a fit: its bounds, and a small change of it.
type unknown struct{ low, high, step float64 }

// A fit is a nonlinear least-squares problem. It keeps its memory from one solution to the next.
type fit struct {
	unknowns []unknown
	// residuals appends the misfits of the data at x, each in its own deviations.
	residuals func(list, x []float64) []float64

	now, next []float64
	columns   [][]float64 // of the Jacobian
	trial     []float64
	normal    *mat.SymDense
	damped    *mat.SymDense
	gradient  *mat.VecDense
	step      mat.VecDense
	factors   mat.Cholesky
}

func newFit(unknowns []unknown, residuals func(list, x []float64) []float64) *fit {
	n := len(unknowns)
	return &fit{
		unknowns: unknowns, residuals: residuals, columns: make([][]float64, n), trial: make([]float64, n),
		normal: mat.NewSymDense(n, nil), damped: mat.NewSymDense(n, nil), gradient: mat.NewVecDense(n, nil),
	}
}

// noneHeld leaves every unknown free.
const noneHeld = -1

// cost is the sum of the squared residuals at x, which it leaves in f.now.
func (f *fit) cost(x []float64) float64 {
	f.now = f.residuals(f.now[:0], x)
	return floats.Dot(f.now, f.now)
}

// minimise moves all of x but one held unknown to the nearest least cost, by Levenberg and Marquardt, and returns that.
func (f *fit) minimise(x []float64, held int) float64 {
	const mostRounds, mostDamping, settled = 25, 1e3, 0.05
	cost, damping := f.cost(x), 1e-3
	for range mostRounds {
		f.linearise(x, held)
		before := cost
		for ; damping < mostDamping && cost == before; damping *= 10 {
			if next := f.try(x, damping); next < cost {
				copy(x, f.trial)
				f.now, f.next = f.next, f.now
				cost, damping = next, damping/100
			}
		}
		if before-cost < settled+1e-4*cost {
			break
		}
	}
	return cost
}

// linearise makes the normal equations, in units of the unknowns' steps. It steps downwards where it can, since a limit
// that the data only touch shows no other way.
func (f *fit) linearise(x []float64, held int) {
	for i, u := range f.unknowns {
		column := slices.Grow(f.columns[i][:0], len(f.now))[:len(f.now)]
		clear(column)
		if i != held && u.low < u.high {
			direction := -1.0
			if x[i]-u.step < u.low {
				direction = 1
			}
			copy(f.trial, x)
			f.trial[i] += direction * u.step
			column = f.residuals(column[:0], f.trial)
			floats.Sub(column, f.now)
			floats.Scale(direction, column)
		}
		slope := floats.Dot(column, f.now)
		if x[i] <= u.low && slope > 0 || x[i] >= u.high && slope < 0 { // it presses on a bound
			clear(column)
			slope = 0
		}
		f.columns[i] = column
		f.gradient.SetVec(i, slope)
		for j := range i + 1 {
			f.normal.SetSym(i, j, floats.Dot(column, f.columns[j]))
		}
	}
}

// factorise reports whether the damped normal equations can be solved.
func (f *fit) factorise(damping float64) bool {
	const ridge = 1e-6 // for an unknown that changes nothing
	f.damped.CopySym(f.normal)
	for i := range f.unknowns {
		f.damped.SetSym(i, i, (1+damping)*f.normal.At(i, i)+ridge+damping*damping)
	}
	return f.factors.Factorize(f.damped)
}

// try leaves a step from x in f.trial, and returns its cost.
func (f *fit) try(x []float64, damping float64) float64 {
	if !f.factorise(damping) || f.factors.SolveVecTo(&f.step, f.gradient) != nil {
		return math.Inf(1)
	}
	for i, u := range f.unknowns {
		f.trial[i] = geom.Clamp(x[i]-u.step*f.step.AtVec(i), u.low, u.high)
	}
	f.next = f.residuals(f.next[:0], f.trial)
	return floats.Dot(f.next, f.next)
}

// deviations gives each unknown's, if the cost is a parabola about the latest minimum.
func (f *fit) deviations(list []float64) {
	solvable := f.factorise(0) && f.factors.InverseTo(f.damped) == nil
	for i, u := range f.unknowns {
		list[i] = math.Inf(1)
		if solvable {
			list[i] = u.step * math.Sqrt(f.damped.At(i, i))
		}
	}
}

// scatter returns an unknown's deviation as the misfits show it, whatever noise they were weighed for: White's sandwich
// estimate. Residuals from the first prior on count as one deviation each. It must follow a call of deviations.
func (f *fit) scatter(i, firstPrior int) float64 {
	variance := 0.0
	for k, misfit := range f.now {
		if k >= firstPrior {
			misfit = 1
		}
		pull := 0.0
		for j, column := range f.columns {
			pull += f.damped.At(i, j) * column[k] * misfit
		}
		variance += pull * pull
	}
	return f.unknowns[i].step * math.Sqrt(variance)
}

// softening is what a misfit of some deviations is multiplied by, so that beyond a few its cost grows ever more slowly.
func softening(misfit float64) float64 {
	const knee = 3.0
	return 1 / math.Sqrt(math.Sqrt(1+misfit*misfit/(knee*knee)))
}
