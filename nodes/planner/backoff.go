package planner

// A backoff spaces out searches that keep failing, which are the dearest kind. The first few are repeated at once, since
// a pose or a point that shifts a little often opens the way.
type backoff struct {
	failures int // in a row
	until    float64
}

// note takes in how a plan ended, and how many states of the lattice it tried.
func (b *backoff) note(now float64, succeeded bool, states int) {
	const perState, perFailure, longest = 1e-4, 0.05, 2.0 // seconds
	if succeeded {
		*b = backoff{}
		return
	}
	b.failures++
	b.until = now + min(perState*float64(states), perFailure*float64(b.failures), longest)
}
