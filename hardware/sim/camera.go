package sim

import (
	"encoding/binary"
	"fmt"
	"math"

	"gonum.org/v1/gonum/num/quat"

	"modnav/hardware/robots"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// CameraFrame is the optical frame of one of a robot's cameras.
func CameraFrame(index int) string { return fmt.Sprintf("camera_%d", index) }

// DepthTopics lists where a robot's cameras publish their images, and its 3D lidars their clouds.
func DepthTopics(r *robots.Spec) (images, clouds []string) {
	for i := range r.Cameras {
		images = append(images, imageTopic(i))
	}
	for i, lidar := range r.Lidars {
		if lidar.Rings > 0 {
			clouds = append(clouds, cloudTopic(i))
		}
	}
	return images, clouds
}

func imageTopic(camera int) string { return CameraFrame(camera) + "/" + topics.DepthImage.Name }

func cloudTopic(lidar int) string { return lidarFrame(lidar) + "/" + topics.Cloud.Name }

// OpticalMount places a camera's optical frame, whose z looks ahead, x to the right and y down.
func OpticalMount(c *robots.Camera) msgs.Transform {
	yaw, pitch := geom.Unit(c.Pose.Yaw/2), geom.Unit(c.Pitch/2)
	q := quat.Mul(quat.Number{Real: yaw.X, Kmag: yaw.Y}, quat.Number{Real: pitch.X, Jmag: pitch.Y})
	q = quat.Mul(q, quat.Number{Real: 0.5, Imag: -0.5, Jmag: 0.5, Kmag: -0.5})
	return msgs.Transform{
		Translation: msgs.Vector3{X: c.Pose.X, Y: c.Pose.Y, Z: c.Z},
		Rotation:    msgs.Quaternion{X: q.Imag, Y: q.Jmag, Z: q.Kmag, W: q.Real},
	}
}

// calibration is that of a pinhole camera whose field of view reaches to the outer edges of its pixels.
func calibration(c *robots.Camera) msgs.CameraInfo {
	fx := float64(c.Width) / 2 / math.Tan(c.FOV/2)
	fy := float64(c.Height) / 2 / math.Tan(c.VerticalFOV/2)
	cx, cy := float64(c.Width-1)/2, float64(c.Height-1)/2
	return msgs.CameraInfo{
		Width: uint32(c.Width), Height: uint32(c.Height), DistortionModel: "plumb_bob", D: make([]float64, 5),
		K: [9]float64{fx, 0, cx, 0, fy, cy, 0, 0, 1}, R: [9]float64{1, 0, 0, 0, 1, 0, 0, 0, 1},
		P: [12]float64{fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0},
	}
}

// Camera returns one of the robot's cameras: its calibration, and a function that takes a picture. The picture lasts
// until the next. It is in metres, and by REP 117 -Inf is too near and +Inf too far.
func (b *Body) Camera(index int) (msgs.CameraInfo, func() *msgs.Image) {
	c := &b.Robot.Cameras[index]
	info, pitch := calibration(c), geom.Unit(c.Pitch)
	var rays [][3]float64
	for v := range c.Height {
		for u := range c.Width {
			right := (float64(u) - info.K[2]) / info.K[0]
			down := (float64(v) - info.K[5]) / info.K[4]
			rays = append(rays, [3]float64{pitch.X - down*pitch.Y, -right, -pitch.Y - down*pitch.X})
		}
	}
	lens := newImager(c.Pose, c.Z, c.MaxRange, rays)
	image := msgs.Image{Width: info.Width, Height: info.Height, Encoding: msgs.DepthInMetres, Step: 4 * info.Width}
	return info, func() *msgs.Image {
		image.Data = image.Data[:0]
		for _, depth := range lens.look(b) {
			image.Data = appendFloat(image.Data, b.reading(depth, c.MinRange, c.MaxRange, c.Noise*depth*depth))
		}
		return &image
	}
}

// Lidar3D returns a function that takes a cloud with one of the robot's lidars that has rings, all in one instant. The
// cloud lasts until the next. It has a row for each ring, and NaN where there is no return.
func (b *Body) Lidar3D(index int) func() *msgs.PointCloud2 {
	l := &b.Robot.Lidars[index]
	var rays [][3]float64
	for ring := range l.Rings {
		up := geom.Unit(l.VerticalFOV * (float64(ring)/float64(l.Rings-1) - 0.5))
		for beam := range l.Beams {
			along := geom.Unit(l.FOV * (float64(beam)/float64(l.Beams-1) - 0.5)).Scale(up.X)
			rays = append(rays, [3]float64{along.X, along.Y, up.Y})
		}
	}
	lens := newImager(l.Pose, l.Z, l.MaxRange, rays)
	cloud := msgs.PointCloud2{Width: uint32(l.Beams), Height: uint32(l.Rings), PointStep: 12, RowStep: 12 * uint32(l.Beams)}
	for i, name := range []string{"x", "y", "z"} {
		cloud.Fields = append(cloud.Fields, msgs.PointField{Name: name, Offset: 4 * uint32(i), Datatype: msgs.PointFloat32, Count: 1})
	}
	return func() *msgs.PointCloud2 {
		cloud.Data = cloud.Data[:0]
		for i, truth := range lens.look(b) {
			r := b.reading(truth, l.MinRange, l.MaxRange, l.Noise)
			if math.IsInf(r, 0) {
				r = math.NaN()
			}
			for _, part := range rays[i] {
				cloud.Data = appendFloat(cloud.Data, r*part)
			}
		}
		return &cloud
	}
}

func appendFloat(data []byte, x float64) []byte {
	return binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
}

func (s *node) startCamera(index int) {
	c, topic := &s.body.Robot.Cameras[index], imageTopic(index)
	images := bus.Advertise(s.Node, topics.DepthImage.Named(topic))
	infos := bus.Advertise(s.Node, topics.CameraInfoOf(topic))
	info, shoot := s.body.Camera(index)
	frame := CameraFrame(index)
	s.mount(frame, OpticalMount(c), c.Z)
	s.every(1/c.Rate, func(stamp float64) {
		image := shoot()
		info.Header = msgs.HeaderAt(stamp, frame)
		image.Header = info.Header
		infos.Publish(&info)
		images.Publish(image)
	})
}

func (s *node) startLidar3D(index int) {
	l := &s.body.Robot.Lidars[index]
	out := bus.Advertise(s.Node, topics.Cloud.Named(cloudTopic(index)))
	frame, take := lidarFrame(index), s.body.Lidar3D(index)
	s.mount(frame, msgs.TransformOf(l.Pose), l.Z)
	s.every(1/l.Rate, func(stamp float64) {
		cloud := take()
		cloud.Header = msgs.HeaderAt(stamp, frame)
		out.Publish(cloud)
	})
}
