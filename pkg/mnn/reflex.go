package mnn

// A Reflex is the memoryless part of the navigator. Given the ranges and the goal's direction, it says where to go,
// and where obstacle avoidance alone would go.
type Reflex interface {
	React(z Ring, goal Direction) (navigation, avoidance Direction)
}

// An avoider is the paper's obstacle-avoidance module. Each network passes its raw output to the next.
type avoider struct{ north, side, integrating *Network }

func (w *Weights) avoider() avoider {
	return avoider{w.Network(NorthModule), w.Network(SideModule), w.Network(IntegratingModule)}
}

func (a avoider) avoid(z *Ring) (code [3]float64) {
	var quadrants [5]float64
	ahead := z.ahead()
	a.north.Forward(ahead[:], quadrants[:2])
	for i, side := range sideQuadrants {
		ranges := z.around(side)
		a.side.Forward(ranges[:], quadrants[2+i:3+i])
	}
	a.integrating.Forward(quadrants[:], code[:])
	return code
}

// Modular is the paper's base system.
type Modular struct {
	avoider
	navigation *Network
}

// Modular returns the base system with these weights.
func (w *Weights) Modular() Modular { return Modular{w.avoider(), w.Network(NavigationModule)} }

// React runs the obstacle-avoidance module and then the navigation module.
func (m Modular) React(z Ring, goal Direction) (navigation, avoidance Direction) {
	var navigate [3]float64
	avoid := m.avoid(&z)
	input := navigationInput(avoid, goal, z.around(goal))
	m.navigation.Forward(input[:], navigate[:])
	return decode(navigate), decode(avoid)
}

// An apprentice avoids by its networks and leaves navigation to the teacher, so that the two can be tried apart.
type apprentice struct{ avoider }

func (a apprentice) React(z Ring, goal Direction) (navigation, avoidance Direction) {
	avoidance = decode(a.avoid(&z))
	return teachNavigation(avoidance, goal, z.around(goal)), avoidance
}

// sideQuadrants are in the order of the integrating network's inputs.
var sideQuadrants = [3]Direction{East, South, West}

func navigationInput(avoidance [3]float64, goal Direction, ranges [3]float64) (input [9]float64) {
	copy(input[0:], avoidance[:])
	copy(input[3:], compass[goal].code[:])
	copy(input[6:], ranges[:])
	return input
}

// Single is the design that the paper argues against: one large network that does the whole base system's job.
type Single struct{ network *Network }

// Single returns the single network with these weights.
func (w *Weights) Single() Single { return Single{w.Network(SingleModule)} }

// React takes for avoidance the network's answer to a goal straight ahead, which is how the teacher defines it.
func (s Single) React(z Ring, goal Direction) (navigation, avoidance Direction) {
	return s.answer(&z, goal), s.answer(&z, North)
}

func (s Single) answer(z *Ring, goal Direction) Direction {
	var output [3]float64
	input := singleInput(z, goal)
	s.network.Forward(input[:], output[:])
	return decode(output)
}

func singleInput(z *Ring, goal Direction) (input [Sectors + 3]float64) {
	copy(input[:], z[:])
	copy(input[Sectors:], compass[goal].code[:])
	return input
}
