package msgs

// ColorRGBA is std_msgs/ColorRGBA.
type ColorRGBA struct{ R, G, B, A float32 }

// Point32 is geometry_msgs/Point32.
type Point32 struct{ X, Y, Z float32 }

// Polygon is geometry_msgs/Polygon.
type Polygon struct{ Points []Point32 }

// PolygonStamped is geometry_msgs/PolygonStamped.
type PolygonStamped struct {
	Header  Header
	Polygon Polygon
}

// The values of Marker.Type and Marker.Action that we use.
const (
	MarkerArrow    int32 = 0
	MarkerCylinder int32 = 3
	MarkerLineList int32 = 5
	MarkerPoints   int32 = 8
	MarkerText     int32 = 9

	MarkerDelete int32 = 2
)

// Marker is visualization_msgs/Marker.
type Marker struct {
	Header                   Header
	Ns                       string
	ID, Type, Action         int32
	Pose                     Pose
	Scale                    Vector3
	Color                    ColorRGBA
	Lifetime                 Duration
	FrameLocked              bool
	Points                   []Point
	Colors                   []ColorRGBA
	TextureResource          string          `ros:"since=humble"`
	Texture                  CompressedImage `ros:"since=humble"`
	UVCoordinates            []UVCoordinate  `ros:"since=humble"`
	Text, MeshResource       string
	MeshFile                 MeshFile `ros:"since=humble"`
	MeshUseEmbeddedMaterials bool
}

// MarkerArray is visualization_msgs/MarkerArray.
type MarkerArray struct{ Markers []Marker }

// CompressedImage is sensor_msgs/CompressedImage.
type CompressedImage struct {
	Header Header
	Format string
	Data   []uint8
}

// UVCoordinate is visualization_msgs/UVCoordinate.
type UVCoordinate struct{ U, V float32 }

// MeshFile is visualization_msgs/MeshFile.
type MeshFile struct {
	Filename string
	Data     []uint8
}

// The values of DiagnosticStatus.Level.
const (
	DiagnosticOK uint8 = iota
	DiagnosticWarn
	DiagnosticError
	DiagnosticStale
)

// KeyValue is diagnostic_msgs/KeyValue.
type KeyValue struct{ Key, Value string }

// DiagnosticStatus is diagnostic_msgs/DiagnosticStatus.
type DiagnosticStatus struct {
	Level                     uint8 `ros:"type=byte"`
	Name, Message, HardwareID string
	Values                    []KeyValue
}

// DiagnosticArray is diagnostic_msgs/DiagnosticArray.
type DiagnosticArray struct {
	Header Header
	Status []DiagnosticStatus
}
