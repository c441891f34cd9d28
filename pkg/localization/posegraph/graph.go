// Package posegraph finds the poses that agree best with measurements of one from another.
package posegraph

import (
	"container/heap"
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

// outlier is the squared Mahalanobis distance at which an edge that may be wrong has lost half its weight.
const outlier = 12.0

// Node is a pose that is sought.
type Node struct {
	Pose geom.Pose

	index int
	edges []*Edge
}

// Edge is a measurement of To in the frame of From.
type Edge struct {
	From, To *Node
	matching.Estimate
	// Doubtful says that it may be wrong altogether, so that it gives way to edges that agree with each other.
	Doubtful bool
}

// Graph is a connected set of nodes, of which the first stays where it is.
type Graph struct {
	nodes []*Node
	edges []*Edge
}

// Nodes returns the nodes in the order in which they were added. The caller must not change the slice.
func (g *Graph) Nodes() []*Node { return g.nodes }

// Edges is Nodes for edges.
func (g *Graph) Edges() []*Edge { return g.edges }

// Index is the node's place in Nodes.
func (n *Node) Index() int { return n.index }

// Edges returns those that meet at the node. The caller must not change the slice.
func (n *Node) Edges() []*Edge { return n.edges }

// Add takes in a node, which must be given an edge before the graph is used again.
func (g *Graph) Add(n *Node) {
	n.index = len(g.nodes)
	g.nodes = append(g.nodes, n)
}

// Connect takes in an edge.
func (g *Graph) Connect(e *Edge) {
	g.edges, e.From.edges, e.To.edges = append(g.edges, e), append(e.From.edges, e), append(e.To.edges, e)
}

// Disconnect removes the edges for which a function is true.
func (g *Graph) Disconnect(unwanted func(*Edge) bool) {
	g.edges = slices.DeleteFunc(g.edges, func(e *Edge) bool {
		if !unwanted(e) {
			return false
		}
		for _, n := range [...]*Node{e.From, e.To} {
			n.edges = slices.DeleteFunc(n.edges, func(other *Edge) bool { return other == e })
		}
		return true
	})
}

// Other returns the end of the edge that is not n.
func (e *Edge) Other(n *Node) *Node {
	if e.From == n {
		return e.To
	}
	return e.From
}

// SeenFrom returns the measurement of the other end in the frame of n.
func (e *Edge) SeenFrom(n *Node) matching.Estimate {
	if e.From == n {
		return e.Estimate
	}
	return e.Inverse()
}

func (e *Edge) residual() matching.Vector {
	return matching.Difference(e.From.Pose.Inverse().Compose(e.To.Pose), e.Pose)
}

// Strain is the squared Mahalanobis distance between the measurement and the nodes' poses.
func (e *Edge) Strain() float64 { return e.Covariance.Inverse().Norm(e.residual()) }

// Cost is what Optimise makes least: the sum of the strains, with Cauchy's loss for the doubtful edges.
func (g *Graph) Cost() (sum float64) {
	for _, e := range g.edges {
		strain := e.Strain()
		if e.Doubtful {
			strain = outlier * math.Log1p(strain/outlier)
		}
		sum += strain
	}
	return sum
}

// Absorb removes a node, and hands its edges to another, whose pose in its frame is given. Where the heir then has
// two edges to one node it keeps the surer, so edges do not pile up either.
func (g *Graph) Absorb(n, heir *Node, heirFromNode matching.Estimate) {
	edges := slices.Clone(n.edges)
	g.Disconnect(func(e *Edge) bool { return e.From == n || e.To == n })
	for _, e := range edges {
		other := e.Other(n)
		if other == heir {
			continue
		}
		moved := Edge{From: heir, To: other, Estimate: heirFromNode.Inverse().Compose(e.SeenFrom(n)), Doubtful: e.Doubtful}
		i := slices.IndexFunc(heir.edges, func(e *Edge) bool { return e.Other(heir) == other })
		if i < 0 {
			g.Connect(&moved)
			continue
		}
		kept := heir.edges[i]
		if moved.looseness() < kept.looseness() {
			kept.From = moved.From
			kept.To = moved.To
			kept.Estimate = moved.Estimate
		}
		kept.Doubtful = kept.Doubtful && moved.Doubtful
	}
	g.nodes = slices.Delete(g.nodes, n.index, n.index+1)
	for i, node := range g.nodes {
		node.index = i
	}
}

// looseness is an edge's variance as one number, in which a turn counts as what it does some way off.
func (e *Edge) looseness() float64 {
	const lever = 10.0
	return e.Covariance[0][0] + e.Covariance[1][1] + lever*lever*e.Covariance[2][2]
}

// Path is the surest chain of edges from one node to another.
type Path struct {
	// Estimate is the far node in the near one's frame. Its pose is the graph's, and its covariance the chain's.
	matching.Estimate
	Length float64
	Found  bool
}

// Paths returns the path from a node to each node within a length of it, by index. Edges that the graph has
// overruled are taken only where there is no other way. It is Olson's Dijkstra projection (2009).
func (g *Graph) Paths(from *Node, within float64) []Path {
	paths := make([]Path, len(g.nodes))
	queue := &steps{{node: from}}
	inverse := from.Pose.Inverse()
	for queue.Len() > 0 {
		s := heap.Pop(queue).(step)
		p := &paths[s.node.index]
		if p.Found {
			continue
		}
		p.Found = true
		if s.by != nil {
			before := s.by.Other(s.node)
			p.Estimate = paths[before.index].Compose(s.by.SeenFrom(before))
			p.Pose, p.Length = inverse.Compose(s.node.Pose), paths[before.index].Length+s.by.Pose.Position().Len()
		}
		for _, e := range s.node.edges {
			next := e.Other(s.node)
			if paths[next.index].Found || p.Length+e.Pose.Position().Len() > within {
				continue
			}
			looseness := e.looseness()
			if e.Doubtful && e.Strain() > 4*outlier {
				looseness += 1e6
			}
			heap.Push(queue, step{node: next, by: e, looseness: s.looseness + looseness})
		}
	}
	return paths
}

type step struct {
	node      *Node
	by        *Edge
	looseness float64
}

type steps []step

func (s steps) Len() int           { return len(s) }
func (s steps) Less(i, j int) bool { return s[i].looseness < s[j].looseness }
func (s steps) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }
func (s *steps) Push(x any)        { *s = append(*s, x.(step)) }

func (s *steps) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
