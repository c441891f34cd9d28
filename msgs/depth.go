package msgs

// The values of PointField.Datatype.
const (
	PointInt8 uint8 = 1 + iota
	PointUint8
	PointInt16
	PointUint16
	PointInt32
	PointUint32
	PointFloat32
	PointFloat64
)

// PointField is sensor_msgs/PointField.
type PointField struct {
	Name     string
	Offset   uint32
	Datatype uint8
	Count    uint32
}

// PointCloud2 is sensor_msgs/PointCloud2.
type PointCloud2 struct {
	Header             Header
	Height, Width      uint32
	Fields             []PointField
	IsBigendian        bool
	PointStep, RowStep uint32
	Data               []uint8
	IsDense            bool
}

// The values of Image.Encoding that hold depth, as in REP 118. Some drivers call millimetres mono16.
const (
	DepthInMillimetres = "16UC1"
	DepthInMetres      = "32FC1"
	Mono16             = "mono16"
)

// Image is sensor_msgs/Image.
type Image struct {
	Header        Header
	Height, Width uint32
	Encoding      string
	IsBigendian   uint8
	Step          uint32
	Data          []uint8
}

// RegionOfInterest is sensor_msgs/RegionOfInterest.
type RegionOfInterest struct {
	XOffset, YOffset uint32
	Height, Width    uint32
	DoRectify        bool
}

// CameraInfo is sensor_msgs/CameraInfo. ROS 1 names the matrices in capitals.
type CameraInfo struct {
	Header             Header
	Height, Width      uint32
	DistortionModel    string
	D                  []float64   `ros:"ros1=D"`
	K                  [9]float64  `ros:"ros1=K"`
	R                  [9]float64  `ros:"ros1=R"`
	P                  [12]float64 `ros:"ros1=P"`
	BinningX, BinningY uint32
	ROI                RegionOfInterest
}
