package plot

import (
	"image/color"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// colours returns a function that gives the picture's colour at a place in the world.
func colours(s *Scene) func(x, y float64) color.Color {
	drawn, c := s.Draw(), newCanvas(s.bounds())
	return func(x, y float64) color.Color {
		col, row := c.pixel(geom.Vec{X: x, Y: y})
		return drawn.At(int(col), int(row))
	}
}

func TestEachThingIsDrawnWhereItIs(t *testing.T) {
	square := func(x, y float64) []geom.Vec {
		return []geom.Vec{{X: x, Y: y}, {X: x + 1, Y: y}, {X: x + 1, Y: y + 1}, {X: x, Y: y + 1}}
	}
	at := colours(&Scene{
		Obstacles: [][]geom.Vec{square(1, 3)}, Glass: [][]geom.Vec{square(3, 3)}, Movers: []Mover{{Outline: square(5, 3)}},
		Sensed: []geom.Vec{{X: 1, Y: 2}}, Vague: []geom.Vec{{X: 2, Y: 2}}, Route: []geom.Vec{{Y: 1}, {X: 8, Y: 1}},
		Driven:   []Step{{}, {Pose: geom.Pose{X: 3}}, {Pose: geom.Pose{X: 6}, Speed: 2}},
		TopSpeed: 2, Goal: geom.Vec{X: 8, Y: 2}, Robot: geom.Disc(0.3), Contact: &geom.Vec{X: 7, Y: -0.2},
	})
	require.Equal(t,
		[]color.Color{solid, glass, moving, sensed, vague, route, speedColour(0, 2), speedColour(2, 2), target, alarm, paper},
		[]color.Color{at(1.5, 3.5), at(3.5, 3.5), at(5.5, 3.5), at(1, 2), at(2, 2), at(4, 1), at(2, 0), at(5, 0), at(8, 2), at(7, -0.2), at(4.3, 2.3)})
}

func TestUpIsUp(t *testing.T) {
	c := newCanvas(box{high: geom.Vec{X: 4, Y: 3}})
	x0, y0 := c.pixel(geom.Vec{})
	x1, y1 := c.pixel(geom.Vec{X: 1, Y: 1})
	require.Greater(t, x1, x0)
	require.InDelta(t, x1-x0, y0-y1, 1e-9)
}

func TestAThinWallSurvivesInAPictureOfALargeTurnedMap(t *testing.T) {
	m := grid.New(3000, 200, 0.05, geom.Pose{X: 5, Yaw: 0.4})
	for row := range m.Height {
		m.Cells[row*m.Width+1501] = grid.Occupied
	}
	at := colours(&Scene{Map: m})
	for row := 10; row < 190; row += 10 {
		wall, beside := m.Centre(1501, row), m.Centre(1501, row+1000)
		require.Equal(t, ink, at(wall.X, wall.Y))
		require.Equal(t, unknown, at(beside.X, min(beside.Y, 60)))
	}
}

func TestAnEmptyOrAVastSceneCanBeDrawn(t *testing.T) {
	for _, s := range []Scene{{}, {Goal: geom.Vec{X: 1e7}, Route: []geom.Vec{{}, {X: 1e7}}, Map: grid.New(1, 1, 0.001, geom.Pose{})}} {
		require.LessOrEqual(t, s.Draw().Bounds().Dx(), left+mostWidth+right)
	}
}
