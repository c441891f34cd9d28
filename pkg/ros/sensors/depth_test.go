package sensors

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/internal/testkit"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/wire"
)

func TestEachDriversCloudGivesStraightWallsWhileTheRobotTurns(t *testing.T) {
	nan := math.NaN()
	for name, f := range map[string]format{
		"Ouster": ouster,
		"Velodyne": {
			step: 22, kind: msgs.PointFloat32, order: little, nothing: nan,
			time: msgs.PointField{Name: "time", Offset: 18, Datatype: msgs.PointFloat32}, tick: 1, epoch: -0.1,
		},
		"Livox": {
			step: 26, kind: msgs.PointFloat32, order: little,
			time: msgs.PointField{Name: "timestamp", Offset: 18, Datatype: msgs.PointFloat64}, tick: 1e-9, epoch: 1.7e18,
		},
		"big-endian, unaligned doubles in padded rows": {
			step: 35, padding: 7, x: 9, kind: msgs.PointFloat64, order: binary.BigEndian, nothing: math.Inf(1),
			time: msgs.PointField{Name: "timestamp", Offset: 1, Datatype: msgs.PointFloat64}, tick: 1, epoch: 1.7e9,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRover(at(0.5))
			r.turnRate = 1
			r.Run(0.5)
			s := r.show(f.spin(hall, 0.5, 16, 720, r.Now(), r.Now()+0.1))
			require.Equal(t, scan.Lidar, s.Kind)
			walls := s.Surface(nil, 10, nil)
			assert.Greater(t, len(walls), 320)
			for _, p := range s.Relief.Surface(walls, 10) {
				if p.Y > -2.9 || math.Abs(p.X) > 0.6 { // not in the door
					require.InDelta(t, 3, max(math.Abs(p.X), math.Abs(p.Y)), 0.02, "at %v", p)
				}
			}
			assert.False(t, s.Relief.WatchesFloor)
			assert.True(t, s.Relief.Floor.Found)
		})
	}
}

func TestAThinPostIsKeptInEitherOrderOfThePoints(t *testing.T) {
	byRings := ouster.spin(scene(hall).with(1.5, 1.51, 0.1, 0.11, 0, 1), 0.5, 16, 2048, 0, 0)
	for _, cloud := range []*msgs.PointCloud2{byRings, byColumns(new(*byRings))} {
		r := newRover(at(0.5))
		distance, _ := ahead(r.show(cloud).Relief)
		assert.InDelta(t, 1.5, distance, 0.01)
		assert.Less(t, len(r.cloud.Points), 16*2048/3)
	}
}

func TestEachSpellingOfADepthImageReadsAlike(t *testing.T) {
	plain := mast.shoot(scene(flat).with(1.2, 2, 0.1, 1, 0, 0.3))
	want := slices.Clone(roverWith(mast).study(t, plain).Relief.Features)
	require.NotEmpty(t, want)
	rewrite := func(m *msgs.Image, size, padding uint32, pixel func([]byte, uint16) []byte) {
		m.Data, m.Step = nil, size*m.Width+padding
		for row := range slices.Chunk(plain.Data, int(plain.Step)) {
			for depth := range slices.Chunk(row, 2) {
				m.Data = pixel(m.Data, little.Uint16(depth))
			}
			m.Data = append(m.Data, make([]byte, padding)...)
		}
	}
	inMetres := func(nothing float64) func(*msgs.Image, *msgs.CameraInfo) {
		return func(m *msgs.Image, _ *msgs.CameraInfo) {
			m.Encoding = msgs.DepthInMetres
			rewrite(m, 4, 0, func(data []byte, depth uint16) []byte {
				if depth == 0 {
					return little.AppendUint32(data, math.Float32bits(float32(nothing)))
				}
				return little.AppendUint32(data, math.Float32bits(float32(depth)*0.001))
			})
		}
	}
	for name, respell := range map[string]func(*msgs.Image, *msgs.CameraInfo){
		"metres and NaN":  inMetres(math.NaN()),
		"metres and +Inf": inMetres(math.Inf(1)),
		"metres and -Inf": inMetres(math.Inf(-1)),
		"mono16":          func(m *msgs.Image, _ *msgs.CameraInfo) { m.Encoding = msgs.Mono16 },
		"big-endian and padded": func(m *msgs.Image, _ *msgs.CameraInfo) {
			m.IsBigendian = 1
			rewrite(m, 2, 3, binary.BigEndian.AppendUint16)
		},
		"binned from a part of the sensor": func(_ *msgs.Image, c *msgs.CameraInfo) {
			c.Width, c.Height, c.BinningX, c.BinningY = 640, 480, 2, 2
			c.ROI = msgs.RegionOfInterest{XOffset: 100, YOffset: 50, Width: 320, Height: 240}
			c.P[0], c.P[5], c.P[2], c.P[6] = 2*c.P[0], 2*c.P[5], 259.5, 169.5
		},
		"only K": func(_ *msgs.Image, c *msgs.CameraInfo) {
			c.K, c.P = [9]float64{c.P[0], 0, c.P[2], 0, c.P[5], c.P[6], 0, 0, 1}, [12]float64{}
		},
	} {
		r, m := roverWith(mast), *plain
		respell(&m, r.info)
		assert.Equal(t, want, r.study(t, &m).Relief.Features, name)
	}
}

// breaks checks that a message is a fault with the given words, from the first or later on, and that a good one ends it.
func breaks(t *testing.T, r *rover, good, bad any, words string) {
	t.Helper()
	for range 2 {
		info := r.info
		r.show(bad)
		assert.Contains(t, r.DepthTrouble(), "sensor eye ")
		assert.Contains(t, r.DepthTrouble(), words)
		r.info = mast.info()
		r.show(good)
		assert.Empty(t, r.DepthTrouble())
		r.info = info
	}
}

func TestABadCloudIsANamedFault(t *testing.T) {
	good := ouster.spin(hall, 0.5, 4, 90, 0, 0)
	for _, c := range []struct {
		words  string
		damage func(*msgs.PointCloud2)
	}{
		{"empty cloud", func(m *msgs.PointCloud2) { m.Width = 0 }},
		{"limit is 4194304", func(m *msgs.PointCloud2) { m.Width, m.Height = math.MaxUint32, math.MaxUint32 }},
		{"do not fit", func(m *msgs.PointCloud2) { m.Data = m.Data[:len(m.Data)-1] }},
		{"do not fit", func(m *msgs.PointCloud2) { m.RowStep = 0 }},
		{"do not fit", func(m *msgs.PointCloud2) { m.PointStep = math.MaxUint32 }},
		{"x, y and z", func(m *msgs.PointCloud2) { m.PointStep = 0 }},
		{"x, y and z", func(m *msgs.PointCloud2) { m.Fields = m.Fields[1:] }},
		{"x, y and z", func(m *msgs.PointCloud2) { m.Fields[2].Offset = math.MaxUint32 - 1 }},
		{"x, y and z", func(m *msgs.PointCloud2) { m.Fields[1].Datatype = msgs.PointInt16 }},
		{"no return at all", func(m *msgs.PointCloud2) { m.Data = slices.Repeat([]byte{0xff}, len(m.Data)) }},
		{"no return at all", func(m *msgs.PointCloud2) { m.Data = make([]byte, len(m.Data)) }},
	} {
		bad := *good
		bad.Fields = slices.Clone(good.Fields)
		c.damage(&bad)
		breaks(t, newRover(at(0.5)), good, &bad, c.words)
	}
}

func TestABadImageIsANamedFault(t *testing.T) {
	good := mast.shoot(flat)
	for words, damage := range map[string]func(*msgs.Image, *msgs.CameraInfo){
		`encoding "rgb8"`:                 func(m *msgs.Image, _ *msgs.CameraInfo) { m.Encoding = "rgb8" },
		"do not fit":                      func(m *msgs.Image, _ *msgs.CameraInfo) { m.Height++ },
		"limit is":                        func(m *msgs.Image, _ *msgs.CameraInfo) { m.Height = 1 << 20 },
		"no return at all":                func(m *msgs.Image, _ *msgs.CameraInfo) { m.Data = make([]byte, len(m.Data)) },
		"CameraInfo on depth/camera_info": func(_ *msgs.Image, c *msgs.CameraInfo) { *c = msgs.CameraInfo{} },
		"is not calibrated":               func(_ *msgs.Image, c *msgs.CameraInfo) { c.P[2] = math.NaN() },
		"describes ones of 160 by 90":     func(_ *msgs.Image, c *msgs.CameraInfo) { c.Height = 90 },
	} {
		r, bad := roverWith(mast), *good
		damage(&bad, r.info)
		breaks(t, r, good, &bad, words)
	}
}

func FuzzDepth(f *testing.F) {
	codec, _ := wire.For(reflect.TypeFor[msgs.PointCloud2](), wire.Jazzy)
	f.Add(codec.Append(nil, ouster.spin(hall, 0.5, 3, 12, 0, 0)), 0.5, 30.0)
	f.Add(codec.Append(nil, ouster.spin(flat, 0.5, 8, 4, 0, 0)), -1.0, 900.0)
	f.Fuzz(func(t *testing.T, data []byte, z, focus float64) {
		var cloud msgs.PointCloud2
		if codec.Decode(data, &cloud) != nil {
			return
		}
		image := msgs.Image{Width: cloud.Width, Height: cloud.Height, Step: cloud.RowStep, Encoding: msgs.DepthInMetres, Data: cloud.Data}
		coarse := image
		coarse.Encoding, coarse.IsBigendian = msgs.DepthInMillimetres, 1
		for _, message := range []any{&cloud, &image, &coarse} {
			r := newRover(at(z))
			r.info = &msgs.CameraInfo{Width: image.Width, Height: image.Height, P: [12]float64{0: focus, 5: focus}}
			r.show(message)
			if s := r.show(message); s.Relief != nil {
				for _, p := range s.Surface(s.Relief.Surface(nil, math.Inf(1)), math.Inf(1), nil) {
					require.True(t, geom.Finite(p.X, p.Y))
				}
			}
		}
	})
}

// The lidar stood on a desk, which hides all but a patch of the floor. The figures are those of numpy, reading the
// clouds with the Python package mcap.
func TestARealCloudReadsRightAndItsFloorIsFound(t *testing.T) {
	b, err := bag.Open(testkit.Shared(t, "data/clouds/ouster_os1_room.mcap"))
	require.NoError(t, err)
	defer b.Close()
	const floor = -0.761 // the median of the patch, in the lidar's frame
	kind, read := reflect.TypeFor[msgs.PointCloud2](), 0
	counts, means := []int{45716, 45809}, [][]float64{{0.13272, 0.83750, 0.36206}, {0.12432, 0.83588, 0.36210}}
	for m, err := range b.Messages(func(topic *bag.Topic) bool { return topic.Holds(kind) }) {
		require.NoError(t, err)
		codec, err := m.Topic.Codec(kind)
		require.NoError(t, err)
		var cloud msgs.PointCloud2
		require.NoError(t, codec.Decode(m.Data, &cloud))
		l, err := layoutOf(&cloud)
		require.NoError(t, err)
		count, mean := 0, make([]float64, 3)
		for point := range slices.Chunk(cloud.Data, int(cloud.PointStep)) {
			if x, y, z := l.position(point); isReturn(x, y, z) {
				count++
				for i, part := range []float32{x, y, z} {
					mean[i] += float64(part) / float64(counts[read])
				}
			}
		}
		assert.Equal(t, counts[read], count)
		assert.InDeltaSlice(t, means[read], mean, 1e-4)
		first, last := l.times(0.1)
		assert.InDelta(t, 0.1, last-first, 0.002)
		for _, told := range []float64{0.66, 0.75, 0.8} {
			r := newRover(at(told))
			s := r.study(t, &cloud)
			found := s.Relief.Floor
			require.True(t, found.Found, "%.2f", found)
			assert.InDelta(t, floor, found.Height+found.Slope.Dot(geom.Vec{X: -2.19, Y: 1.64})-told, 0.015, "at the patch")
			assert.InDelta(t, floor, found.Height-told, 0.05, "under the lidar")
			assert.Equal(t, scan.Lidar, s.Kind)
		}
		read++
	}
	assert.Equal(t, 2, read)
}

var furnished = scene(hall).with(1.2, 2, -1, 0.2, 0.7, 0.74).with(1.5, 2, 0.6, 1.2, 0, 0.3)

func TestACloudAllocatesNothing(t *testing.T) {
	for _, c := range []struct {
		*rover
		message any
	}{{roverWith(mast), mast.shoot(furnished)}, {newRover(at(0.5)), ouster.spin(furnished, 0.5, 16, 360, 0, 0)}} {
		c.Run(30) // until the odometry's history is full
		c.study(t, c.message)
		idle := testing.AllocsPerRun(10, func() { c.Run(0.1) }) // by the test's own odometry
		assert.Equal(t, idle, testing.AllocsPerRun(10, func() { c.show(c.message) }))
	}
}

// byColumns puts a cloud's points in the order in which they were taken, a firing of all its rings at a time.
func byColumns(m *msgs.PointCloud2) *msgs.PointCloud2 {
	var data []byte
	for i := range m.Width * m.Height {
		data = append(data, m.Data[i%m.Height*m.RowStep+i/m.Height*m.PointStep:][:m.PointStep]...)
	}
	m.Data, m.Width, m.Height, m.RowStep = data, m.Width*m.Height, 1, uint32(len(data))
	return m
}

// BenchmarkDepth times a message from its bytes: decoded only, and decoded and conditioned. Nearly every ray has a return.
func BenchmarkDepth(b *testing.B) {
	vga := camera{640, 480, 1, 0.4}
	for _, c := range []struct {
		name string
		*rover
		message any
	}{
		{"image-640x480", roverWith(vga), vga.shoot(furnished)},
		{"cloud-131072", newRover(at(0.5)), ouster.spin(furnished, 0.5, 64, 2048, 0, 0)},
		{"cloud-131072-by-firings", newRover(at(0.5)), byColumns(ouster.spin(furnished, 0.5, 64, 2048, 0, 0))},
	} {
		codec, err := wire.For(reflect.TypeOf(c.message).Elem(), wire.Jazzy)
		require.NoError(b, err)
		data := codec.Append(nil, c.message)
		b.Run(c.name+"/decode", func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, codec.Decode(data, c.message))
			}
		})
		b.Run(c.name+"/condition", func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, codec.Decode(data, c.message))
				c.show(c.message)
			}
			require.NotEmpty(b, c.Sensors[0].Relief.Features)
		})
	}
}
