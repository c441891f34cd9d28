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
	m.now++
	if len(m.stamps) < size {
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
