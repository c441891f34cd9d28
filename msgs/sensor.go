package msgs

// LaserScan is sensor_msgs/LaserScan.
type LaserScan struct {
	Header                             Header
	AngleMin, AngleMax, AngleIncrement float32
	TimeIncrement, ScanTime            float32
	RangeMin, RangeMax                 float32
	Ranges, Intensities                []float32
}

// The values of Range.RadiationType.
const (
	Ultrasound uint8 = iota
	Infrared
)

// Range is sensor_msgs/Range.
type Range struct {
	Header             Header
	RadiationType      uint8
	FieldOfView        float32
	MinRange, MaxRange float32
	Range              float32
	Variance           float32 `ros:"since=iron"`
}
