package topics

import (
	"path"

	"modnav/msgs"
)

// bulky is for messages of megabytes, of which only the latest are worth the time.
var bulky = QoS{Depth: 2, BestEffort: true}

// What sensors that see in three dimensions give. None is listened to unless the user names it.
var (
	Cloud      = Topic[msgs.PointCloud2]{Name: "points", QoS: bulky}
	DepthImage = Topic[msgs.Image]{Name: "depth/image", QoS: bulky}
	CameraInfo = Topic[msgs.CameraInfo]{Name: "depth/camera_info", QoS: bulky}
)

// CameraInfoOf returns the topic that describes the images on another. By ROS's custom it lies beside that.
func CameraInfoOf(images string) Topic[msgs.CameraInfo] {
	return CameraInfo.Named(path.Join(path.Dir(images), path.Base(CameraInfo.Name)))
}
