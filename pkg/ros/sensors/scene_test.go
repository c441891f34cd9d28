package sensors

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

// A scene says whether a point is in something solid. The floor is at z = 0.
type scene func(x, y, z float64) bool

func flat(_, _, z float64) bool { return z < 0 }

func (s scene) with(x0, x1, y0, y1, z0, z1 float64) scene {
	return func(x, y, z float64) bool {
		return x > x0 && x < x1 && y > y0 && y < y1 && z > z0 && z < z1 || s(x, y, z)
	}
}

// cast steps along a ray from over the origin, and returns after how many of its lengths it meets the scene, or 0.
func (s scene) cast(height, x, y, z, farthest float64) float64 {
	const stride = 0.01
	for t := stride; t < farthest; t += stride {
		if !s(t*x, t*y, height+t*z) {
			continue
		}
		for back := stride / 2; back > 1e-4; back /= 2 {
			if before := t - back; s(before*x, before*y, height+before*z) {
				t = before
			}
		}
		return t
	}
	return 0
}

// A camera has square pixels, a view 1.5 rad wide, and 5 mm of noise at 1 m.
type camera struct {
	width, height int
	z, pitch      float64
}

var mast, low = camera{160, 120, 1, 0.4}, camera{160, 120, 0.25, 0}

func (c camera) focus() float64 { return float64(c.width) / 2 / math.Tan(0.75) }

func (c camera) info() *msgs.CameraInfo {
	f := c.focus()
	return &msgs.CameraInfo{
		Width: uint32(c.width), Height: uint32(c.height),
		P: [12]float64{f, 0, float64(c.width-1) / 2, 0, 0, f, float64(c.height-1) / 2, 0, 0, 0, 1, 0},
	}
}

// mount turns z ahead and y down, and then pitches.
func (c camera) mount() msgs.Transform {
	sin, cos := math.Sincos(c.pitch / 2)
	a, b := (cos+sin)/2, (cos-sin)/2
	return msgs.Transform{Translation: msgs.Vector3{Z: c.z}, Rotation: msgs.Quaternion{X: -a, Y: a, Z: -b, W: b}}
}

func (c camera) shoot(s scene) *msgs.Image {
	m := &msgs.Image{Width: uint32(c.width), Height: uint32(c.height), Encoding: msgs.DepthInMillimetres, Step: 2 * uint32(c.width)}
	noise := rand.New(rand.NewPCG(1, 1))
	sin, cos := math.Sincos(c.pitch)
	for v := range c.height {
		for u := range c.width {
			right, down := (float64(u)-float64(c.width-1)/2)/c.focus(), (float64(v)-float64(c.height-1)/2)/c.focus()
			depth := s.cast(c.z, cos-down*sin, -right, -sin-down*cos, 4)
			m.Data = binary.LittleEndian.AppendUint16(m.Data, uint16(1000*depth*(1+0.005*depth*noise.NormFloat64())))
		}
	}
	return m
}

// A rover is 1.1 m tall, and has one sensor in the frame "eye". It turns on the spot at a steady rate.
type rover struct {
	*inproc.Bus
	*Set
	node     bus.Node
	turnRate float64
	info     *msgs.CameraInfo
}

func newRover(mount msgs.Transform, more ...msgs.TransformStamped) *rover {
	r := &rover{Bus: inproc.New(1, nil)}
	r.node = r.Node("base")
	sources := Sources{OdomFrame: "odom", BaseFrame: "base_link", OdomTopic: "odom", CloudTopics: []string{"points"}}
	r.Set = Listen(r.Node("user"), sources, &robot.Robot{Footprint: geom.Disc(0.25), Height: 1.1}, func(*Sensor) {})
	eye := msgs.TransformStamped{Header: msgs.HeaderAt(0, "base_link"), ChildFrameID: "eye", Transform: mount}
	bus.Advertise(r.node, topics.TFStatic).Publish(&msgs.TFMessage{Transforms: append(more, eye)})
	odom := bus.Advertise(r.node, topics.Odom)
	r.node.Every(0.02, func() {
		m := msgs.Odometry{Header: msgs.HeaderAt(r.Now(), "odom")}
		m.Pose.Pose, m.Twist.Twist.Angular.Z = msgs.PoseOf(geom.Pose{Yaw: r.turnRate * r.Now()}), r.turnRate
		odom.Publish(&m)
	})
	r.Run(0.1)
	return r
}

func roverWith(c camera) *rover {
	r := newRover(c.mount())
	r.info = c.info()
	return r
}

// show hands the set an image or a cloud, a tenth of a second after the last.
func (r *rover) show(message any) *Sensor {
	r.Run(0.1)
	switch header := msgs.HeaderAt(r.Now(), "eye"); m := message.(type) {
	case *msgs.Image:
		m.Header = header
		r.onImage("depth/image", m, r.info)
	case *msgs.PointCloud2:
		m.Header = header
		r.onCloud("points", m)
	}
	return r.Sensors[0]
}

// study shows a message for long enough that the sensor's noise is measured.
func (r *rover) study(t testing.TB, message any) *Sensor {
	t.Helper()
	for range 15 {
		r.show(message)
	}
	if trouble := r.DepthTrouble(); trouble != "" {
		t.Fatal(trouble)
	}
	return r.Sensors[0]
}

// A format is a driver's way of laying out a point.
type format struct {
	step, padding uint32
	x             uint32 // y and z follow
	kind          uint8
	time          msgs.PointField
	tick, epoch   float64
	order         binary.ByteOrder
	nothing       float64
}

var (
	little = binary.LittleEndian
	ouster = format{step: 48, kind: msgs.PointFloat32, order: little, time: msgs.PointField{Name: "t", Offset: 20, Datatype: msgs.PointUint32}, tick: 1e-9}
)

// spin takes a cloud of 30 degrees' height, in a tenth of a second, while the lidar turns from one yaw to another.
func (f format) spin(s scene, z float64, rings, beams int, from, to float64) *msgs.PointCloud2 {
	m := &msgs.PointCloud2{Width: uint32(beams), Height: uint32(rings), PointStep: f.step, IsBigendian: f.order != little}
	m.RowStep = m.Width*f.step + f.padding
	m.Data = make([]byte, m.Height*m.RowStep)
	for i, name := range []string{"x", "y", "z"} {
		m.Fields = append(m.Fields, msgs.PointField{Name: name, Offset: f.x + uint32(i)*uint32(fieldSizes[f.kind]), Datatype: f.kind})
	}
	m.Fields = append(m.Fields, f.time)
	for i := range rings * beams {
		share := float64(i%beams) / float64(beams)
		up := geom.Unit(math.Pi / 6 * (float64(i/beams)/float64(rings-1) - 0.5))
		along := geom.Unit(-2 * math.Pi * share).Scale(up.X)
		turned := along.Rotate(geom.Unit(from + share*(to-from)))
		r := s.cast(z, turned.X, turned.Y, up.Y, 8)
		if r == 0 {
			r = f.nothing
		}
		point := m.Data[uint32(i/beams)*m.RowStep+uint32(i%beams)*f.step:]
		for k, value := range []float64{r * along.X, r * along.Y, r * up.Y, f.epoch + 0.1*share/f.tick} {
			switch at := point[m.Fields[k].Offset:]; m.Fields[k].Datatype {
			case msgs.PointFloat32:
				f.order.PutUint32(at, math.Float32bits(float32(value)))
			case msgs.PointFloat64:
				f.order.PutUint64(at, math.Float64bits(value))
			case msgs.PointUint32:
				f.order.PutUint32(at, uint32(value))
			}
		}
	}
	return m
}

// hall has walls 3 m from the origin, with a door in one.
func hall(x, y, z float64) bool {
	return z < 0 || math.Abs(x) > 3 || y > 3 || y < -3 && math.Abs(x) > 0.5
}

func at(z float64) msgs.Transform {
	return msgs.Transform{Translation: msgs.Vector3{Z: z}, Rotation: msgs.Quaternion{W: 1}}
}
