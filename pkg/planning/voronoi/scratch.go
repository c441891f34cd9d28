package voronoi

// The containers here keep their memory between searches.

func pop(stack *[]int32) int32 {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

// marks is a set of small numbers that is emptied in constant time.
type marks struct {
	stamps []uint16
	now    uint16
}

// clear empties the set, and makes room for the numbers below size.
func (m *marks) clear(size int) {
	if m.now++; len(m.stamps) < size {
		m.stamps, m.now = make([]uint16, size+size/2), 1
	} else if m.now == 0 {
		clear(m.stamps)
		m.now = 1
	}
}

func (m *marks) has(i int32) bool { return m.stamps[i] == m.now }

// add reports whether i is new to the set.
func (m *marks) add(i int32) bool {
	fresh := m.stamps[i] != m.now
	m.stamps[i] = m.now
	return fresh
}

// queue is a binary heap of steps, cheapest first. container/heap would allocate on every push.
type queue []queued

type queued struct {
	cost float64
	step int32
}

func (q *queue) push(cost float64, step int32) {
	heap := append(*q, queued{})
	i := len(heap) - 1
	// A tie goes to the newcomer, which follows one way to its end before trying its equals.
	for ; i > 0 && cost <= heap[(i-1)/2].cost; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = queued{cost, step}
	*q = heap
}

func (q *queue) pop() int32 {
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
