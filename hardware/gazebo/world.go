package gazebo

import (
	"cmp"
	"fmt"
	"slices"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	lowWall = 0.5
	// Gazebo's cost grows with the number of shapes, and a sensor draws the whole of any mesh that it can see part of.
	// So what stands still is joined into meshes of neighbours, with up to this many sides.
	tileSides = 500
	// An obstacle that does not exist yet, or any more, waits with its top this far under the floor.
	cellar = 0.05
)

// Bits of visibility, for what is drawn and the sensors that see it.
const (
	opaque = 1 << iota
	glass
	unseen // by any sensor
)

// A piece is a mesh that is both seen and solid.
type piece struct {
	Name  string
	Glass bool
	mesh  mesh
}

func (p *piece) File() string { return "meshes/" + p.Name + ".stl" }

func (p *piece) Visibility() int {
	if p.Glass {
		return glass
	}
	return opaque
}

// A mover is an obstacle that moves, comes or goes.
type mover struct {
	*piece
	obstacle *sim.Obstacle
	height   float64
}

// At is where the mover should be at a time since the goal was given.
func (m mover) At(t float64) (at msgs.Point) {
	position := m.obstacle.Position(t)
	at.X, at.Y = position.X, position.Y
	if !m.obstacle.Exists(t) {
		at.Z = -m.height - cellar
	}
	return at
}

func changes(o *sim.Obstacle) bool { return o.Moves() || o.From != 0 || o.Until != 0 }

func moversOf(s *sim.Scenario) (movers []mover) {
	for i := range s.Obstacles {
		if o := &s.Obstacles[i]; changes(o) {
			m := mover{piece: &piece{Name: fmt.Sprintf("mover_%d", len(movers)), Glass: o.Glass}, obstacle: o, height: wallHeight(&s.Robot)}
			m.mesh = prism(outline(o.Shape, geom.Vec{}), 0, m.height)
			movers = append(movers, m)
		}
	}
	return movers
}

type world struct {
	*sim.Scenario
	Options
	Model  *model
	Tiles  []*piece
	Movers []mover
	// Lids close the tiles for whoever looks on. Sensors are spared them.
	Lids mesh
}

func newWorld(s *sim.Scenario, o Options) *world {
	w := &world{Scenario: s, Options: o, Model: newModel(&s.Robot, o.Wheels), Movers: moversOf(s)}
	var walls, panes [][]geom.Vec
	if s.Floor() != nil {
		walls = solidBlocks(s.Floor())
	}
	for i := range s.Obstacles {
		switch o := &s.Obstacles[i]; {
		case changes(o):
		case o.Slab():
			corners := outline(o.Shape, o.Position(0))
			whole := append(prism(corners, o.Low, o.High), underside(corners, o.Low)...)
			w.Tiles = append(w.Tiles, &piece{Name: fmt.Sprintf("slab_%d", i), mesh: whole})
		case o.Glass:
			panes = append(panes, outline(o.Shape, o.Position(0)))
		default:
			walls = append(walls, outline(o.Shape, o.Position(0)))
		}
	}
	w.tile(panes, true)
	w.tile(walls, false)
	return w
}

// tile halves a set of outlines across its longer side, until each part is small enough for one mesh.
func (w *world) tile(outlines [][]geom.Vec, isGlass bool) {
	if len(outlines) == 0 {
		return
	}
	count := 0
	low := outlines[0][0]
	high := outlines[0][0]
	for _, corners := range outlines {
		p := corners[0]
		count += len(corners)
		low = geom.Vec{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = geom.Vec{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	if half := len(outlines) / 2; count > tileSides && half > 0 {
		along := geom.Vec{X: 1}
		if high.Y-low.Y > high.X-low.X {
			along = geom.Vec{Y: 1}
		}
		slices.SortFunc(outlines, func(a, b []geom.Vec) int { return cmp.Compare(a[0].Dot(along), b[0].Dot(along)) })
		w.tile(outlines[:half], isGlass)
		w.tile(outlines[half:], isGlass)
		return
	}
	p := &piece{Name: fmt.Sprintf("tile_%d", len(w.Tiles)), Glass: isGlass}
	top := wallHeight(&w.Robot)
	for _, corners := range outlines {
		p.mesh, w.Lids = append(p.mesh, sides(corners, 0, top)...), append(w.Lids, lid(corners, top)...)
	}
	w.Tiles = append(w.Tiles, p)
}

func (w *world) pieces() []*piece {
	pieces := append([]*piece{}, w.Tiles...)
	for _, m := range w.Movers {
		pieces = append(pieces, m.piece)
	}
	return pieces
}

// solidBlocks covers the cells that are not free with rectangles, each as wide and then as tall as it can be.
func solidBlocks(m *grid.Map) (blocks [][]geom.Vec) {
	covered := make([]bool, len(m.Cells))
	run := func(col, row, most int) (length int) {
		for i := row*m.Width + col; length < most && m.Cells[i+length].Solid() && !covered[i+length]; {
			length++
		}
		return length
	}
	corner := func(col, row int) geom.Vec {
		return m.Origin.Apply(geom.Vec{X: float64(col), Y: float64(row)}.Scale(m.Resolution))
	}
	for row := range m.Height {
		for col := range m.Width {
			width, top := run(col, row, m.Width-col), row
			if width == 0 {
				continue
			}
			for ; top < m.Height && run(col, top, width) == width; top++ {
				for i := range width {
					covered[top*m.Width+col+i] = true
				}
			}
			blocks = append(blocks, []geom.Vec{corner(col, row), corner(col+width, row), corner(col+width, top), corner(col, top)})
		}
	}
	return blocks
}
