package posegraph

import (
	"cmp"
	"math"
	"slices"

	"modnav/pkg/localization/matching"
)

// A system is the normal equations in blocks, with room for what elimination fills in. gonum has no sparse Cholesky.
type system struct {
	order   []int // of elimination, which leaves out the first node
	rank    []int // each node's place in that
	columns []column
}

type column struct {
	diagonal matching.Matrix
	rhs      matching.Vector
	rows     []int // the nodes that are eliminated later and meet this one, in that order
	blocks   []matching.Matrix
}

// Optimise moves the nodes by Gauss-Newton, until no step is as long as a tolerance or the rounds are used up.
func (g *Graph) Optimise(rounds int, tolerance float64) {
	s := g.analyse()
	for range rounds {
		s.assemble(g.edges)
		s.solve()
		longest := 0.0
		for _, i := range s.order {
			step := s.columns[i].rhs
			g.nodes[i].Pose = step.Added(g.nodes[i].Pose)
			longest = max(longest, math.Sqrt(step.Dot(step)))
		}
		if longest < tolerance {
			return
		}
	}
}

// analyse orders the nodes by minimum degree, which keeps the fill small.
func (g *Graph) analyse() *system {
	s := &system{rank: make([]int, len(g.nodes)), columns: make([]column, len(g.nodes))}
	for _, e := range g.edges {
		if a, b := e.From.index, e.To.index; a > 0 && b > 0 {
			s.columns[a].rows, s.columns[b].rows = append(s.columns[a].rows, b), append(s.columns[b].rows, a)
		}
	}
	degrees := make([]int, len(g.nodes))
	for i := range s.columns {
		s.columns[i].rows = sortedSet(s.columns[i].rows)
		degrees[i] = len(s.columns[i].rows)
	}
	degrees[0] = math.MaxInt
	for range len(g.nodes) - 1 {
		pivot := slices.Index(degrees, slices.Min(degrees))
		s.rank[pivot], s.order, degrees[pivot] = len(s.order), append(s.order, pivot), math.MaxInt
		for _, i := range s.columns[pivot].rows {
			joined := sortedSet(append(s.columns[i].rows, s.columns[pivot].rows...))
			s.columns[i].rows = slices.DeleteFunc(joined, func(j int) bool { return j == i || j == pivot })
			degrees[i] = len(s.columns[i].rows)
		}
	}
	for i := range s.columns {
		c := &s.columns[i]
		slices.SortFunc(c.rows, func(a, b int) int { return cmp.Compare(s.rank[a], s.rank[b]) })
		c.blocks = make([]matching.Matrix, len(c.rows))
	}
	return s
}

func sortedSet(items []int) []int {
	slices.Sort(items)
	return slices.Compact(items)
}

func (s *system) assemble(edges []*Edge) {
	for i := range s.columns {
		c := &s.columns[i]
		c.diagonal, c.rhs = matching.Matrix{}, matching.Vector{}
		clear(c.blocks)
	}
	for _, e := range edges {
		information, residual := e.Covariance.Inverse(), e.residual()
		if e.Doubtful {
			information = information.Scale(1 / (1 + information.Norm(residual)/outlier))
		}
		a, b := e.From.index, e.To.index
		byB := matching.Rotation(-e.From.Pose.Yaw)
		byA := byB.Mul(matching.Lever(e.To.Pose.Position().Sub(e.From.Pose.Position()))).Scale(-1)
		if s.rank[a] > s.rank[b] {
			a, b, byA, byB = b, a, byB, byA
		}
		first, second := &s.columns[a], &s.columns[b]
		weightedA := byA.Transpose().Mul(information)
		weightedB := byB.Transpose().Mul(information)
		first.diagonal, first.rhs = first.diagonal.Add(weightedA.Mul(byA)), first.rhs.Sub(weightedA.Apply(residual))
		second.diagonal, second.rhs = second.diagonal.Add(weightedB.Mul(byB)), second.rhs.Sub(weightedB.Apply(residual))
		if k := slices.Index(first.rows, b); k >= 0 {
			first.blocks[k] = first.blocks[k].Add(weightedB.Mul(byA))
		}
	}
}

// solve eliminates block by block, and leaves each node's step in its rhs.
func (s *system) solve() {
	for _, pivot := range s.order {
		p := &s.columns[pivot]
		p.diagonal = p.diagonal.Inverse()
		for k, i := range p.rows {
			c := &s.columns[i]
			factor := p.blocks[k].Mul(p.diagonal)
			c.rhs = c.rhs.Sub(factor.Apply(p.rhs))
			subtractProduct(&c.diagonal, &p.blocks[k], &factor)
			at := 0
			for later := k + 1; later < len(p.rows); later++ {
				for c.rows[at] != p.rows[later] {
					at++
				}
				subtractProduct(&c.blocks[at], &p.blocks[later], &factor)
			}
		}
	}
	for _, pivot := range slices.Backward(s.order) {
		p := &s.columns[pivot]
		for k, i := range p.rows {
			p.rhs = p.rhs.Sub(p.blocks[k].Transpose().Apply(s.columns[i].rhs))
		}
		p.rhs = p.diagonal.Apply(p.rhs)
	}
}

// subtractProduct takes a bᵀ from m.
func subtractProduct(m, a, b *matching.Matrix) {
	for i := range m {
		for j := range m[i] {
			m[i][j] -= a[i][0]*b[j][0] + a[i][1]*b[j][1] + a[i][2]*b[j][2]
		}
	}
}
