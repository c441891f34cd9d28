package mnn

// A System is a choice of the navigator's parts, as in the paper's experiments.
type System string

// The systems.
const (
	Base       System = "base"       // obstacle avoidance and navigation
	Supervised System = "supervisor" // and the supervisor
	Whole      System = "memory"     // and the angular memory
	Monolithic System = "single"     // the whole system, with one large network in place of the base
)

// SystemNames lists every system.
func SystemNames() []string {
	return []string{string(Base), string(Supervised), string(Whole), string(Monolithic)}
}

// Constants are the navigator's numbers. The paper gives none of them. Counts are in decisions.
type Constants struct {
	System System
	// Stride is how far one advance goes.
	Stride float64

	// AgreementWindow is how many decisions the agreement of navigation and avoidance is measured over.
	AgreementWindow int
	// Cyclicity reaches 1 after Patience decisions in which the goal came no nearer than ever by Progress.
	Patience int
	Progress float64

	// WallRange is how near an obstacle must be to be contoured.
	WallRange float64
	// ContourBudget is how long a contour may last, before the memory lengthens it.
	ContourBudget int

	// The memory keeps the last MemorySize places where a contour began. One recurs within MemoryRadius.
	MemorySize   int
	MemoryRadius float64
}

// DefaultConstants returns the whole system.
func DefaultConstants() Constants {
	return Constants{
		System: Whole, Stride: 0.1,
		AgreementWindow: 20, Patience: 40, Progress: 0.05,
		WallRange: 0.5, ContourBudget: 150,
		MemorySize: 16, MemoryRadius: 1,
	}
}
