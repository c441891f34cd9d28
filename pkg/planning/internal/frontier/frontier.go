// Package frontier is the open list of a best-first search.
package frontier

// Queue is a binary heap of steps, cheapest first. container/heap would allocate on every push.
type Queue []queued

type queued struct {
	cost float64
	step int32
}

// Push adds a step.
func (q *Queue) Push(cost float64, step int32) {
	heap := append(*q, queued{})
	i := len(heap) - 1
	// A tie goes to the newcomer, which follows one way to its end before trying its equals.
	for ; i > 0 && cost <= heap[(i-1)/2].cost; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = queued{cost, step}
	*q = heap
}

// Pop removes the cheapest step.
func (q *Queue) Pop() int32 {
	heap := *q
	first, n := heap[0].step, len(heap)-1
	last, i := heap[n], 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && heap[child+1].cost < heap[child].cost {
			child++
		}
		if last.cost <= heap[child].cost {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = last
	*q = heap[:n]
	return first
}
