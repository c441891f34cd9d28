package msgs

import "reflect"

func init() {
	foreign[reflect.TypeFor[Costmap]()] = "nav2_msgs/msg/Costmap"
	foreign[reflect.TypeFor[CostmapMetaData]()] = "nav2_msgs/msg/CostmapMetaData"
	nameService[LoadMapRequest, LoadMapResponse]("nav2_msgs/srv/LoadMap")
	nameService[GetCostmapRequest, GetCostmapResponse]("nav2_msgs/srv/GetCostmap")
	nameService[ClearCostmapExceptRegionRequest, ClearCostmapExceptRegionResponse]("nav2_msgs/srv/ClearCostmapExceptRegion")
	nameService[ClearCostmapAroundRobotRequest, ClearCostmapAroundRobotResponse]("nav2_msgs/srv/ClearCostmapAroundRobot")
	nameService[ClearCostmapAroundPoseRequest, ClearCostmapAroundPoseResponse]("nav2_msgs/srv/ClearCostmapAroundPose")
}

// LoadMapRequest is the request of nav2_msgs/LoadMap.
type LoadMapRequest struct{ MapURL string }

// The values of LoadMapResponse.Result.
const (
	MapLoaded uint8 = iota
	MapDoesNotExist
	MapInvalidData
	MapInvalidMetadata
	MapUndefinedFailure uint8 = 255
)

// LoadMapResponse is the response of nav2_msgs/LoadMap.
type LoadMapResponse struct {
	Map    OccupancyGrid
	Result uint8
}

// CostmapMetaData is nav2_msgs/CostmapMetaData.
type CostmapMetaData struct {
	MapLoadTime, UpdateTime Time
	Layer                   string
	Resolution              float32
	SizeX, SizeY            uint32
	Origin                  Pose
}

// Costmap is nav2_msgs/Costmap.
type Costmap struct {
	Header   Header
	Metadata CostmapMetaData
	Data     []uint8
}

// GetCostmapRequest is the request of nav2_msgs/GetCostmap. Nav2 too ignores what it holds.
type GetCostmapRequest struct{ Specs CostmapMetaData }

// GetCostmapResponse is the response of nav2_msgs/GetCostmap.
type GetCostmapResponse struct{ Map Costmap }

// ClearCostmapAroundRobotRequest is the request of nav2_msgs/ClearCostmapAroundRobot.
type ClearCostmapAroundRobotRequest struct {
	ResetDistance float32  // the side of a square
	Plugins       []string `ros:"since=lyrical"`
}

// ClearCostmapExceptRegionRequest is the request of nav2_msgs/ClearCostmapExceptRegion.
type ClearCostmapExceptRegionRequest ClearCostmapAroundRobotRequest

// ClearCostmapAroundPoseRequest is the request of nav2_msgs/ClearCostmapAroundPose.
type ClearCostmapAroundPoseRequest struct {
	Pose          PoseStamped
	ResetDistance float64
	Plugins       []string `ros:"since=lyrical"`
}

// ClearCostmapAroundRobotResponse is the response of nav2_msgs/ClearCostmapAroundRobot.
type ClearCostmapAroundRobotResponse ClearEntireCostmapResponse

// ClearCostmapExceptRegionResponse is the response of nav2_msgs/ClearCostmapExceptRegion.
type ClearCostmapExceptRegionResponse ClearEntireCostmapResponse

// ClearCostmapAroundPoseResponse is the response of nav2_msgs/ClearCostmapAroundPose.
type ClearCostmapAroundPoseResponse ClearEntireCostmapResponse
