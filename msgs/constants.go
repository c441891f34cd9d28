package msgs

import (
	"fmt"
	"reflect"
)

func constant[T uint8 | int8 | uint16](name string, value T) string {
	return fmt.Sprintf("%T %s=%d", value, name, value)
}

func octet(name string, value uint8) string { return fmt.Sprintf("byte %s=%d", name, value) }

// enumeration declares constants that we mostly do not use, as ROS 1 does.
func enumeration(assignments ...string) (lines []string) {
	for _, assignment := range assignments {
		lines = append(lines, "uint8 "+assignment)
	}
	return lines
}

var constants = map[reflect.Type][]string{
	reflect.TypeFor[Range](): {constant("ULTRASOUND", Ultrasound), constant("INFRARED", Infrared)},
	reflect.TypeFor[PointField](): {
		constant("INT8", PointInt8), constant("UINT8", PointUint8), constant("INT16", PointInt16), constant("UINT16", PointUint16),
		constant("INT32", PointInt32), constant("UINT32", PointUint32), constant("FLOAT32", PointFloat32), constant("FLOAT64", PointFloat64),
	},
	reflect.TypeFor[ROS1Log](): {
		octet("DEBUG", ROS1LogDebug), octet("INFO", ROS1LogInfo), octet("WARN", ROS1LogWarn),
		octet("ERROR", ROS1LogError), octet("FATAL", ROS1LogFatal),
	},
	reflect.TypeFor[DiagnosticStatus](): {
		octet("OK", DiagnosticOK), octet("WARN", DiagnosticWarn), octet("ERROR", DiagnosticError), octet("STALE", DiagnosticStale),
	},
	reflect.TypeFor[Marker](): enumeration(
		"ARROW=0", "CUBE=1", "SPHERE=2", "CYLINDER=3", "LINE_STRIP=4", "LINE_LIST=5", "CUBE_LIST=6", "SPHERE_LIST=7", "POINTS=8",
		"TEXT_VIEW_FACING=9", "MESH_RESOURCE=10", "TRIANGLE_LIST=11", "ADD=0", "MODIFY=0", "DELETE=2", "DELETEALL=3",
	),
	reflect.TypeFor[MissionStatus](): {
		constant("IDLE", MissionIdle), constant("ACTIVE", MissionActive), constant("REACHED", MissionReached),
		constant("GAVE_UP", MissionGaveUp), constant("CANCELLED", MissionCancelled),

		constant("CAUSE_NONE", CauseNone), constant("CAUSE_UNLOCATED", CauseUnlocated),
		constant("CAUSE_INSIDE_WALL", CauseInsideWall), constant("CAUSE_WRONG_POSE", CauseWrongPose),
		constant("CAUSE_GOAL_ON_WALL", CauseGoalOnWall), constant("CAUSE_TOO_FAR", CauseTooFar),
		constant("CAUSE_NO_PASSAGE", CauseNoPassage), constant("CAUSE_NO_FIT", CauseNoFit),
		constant("CAUSE_SHUT", CauseShut), constant("CAUSE_PERSON", CausePerson),
		constant("CAUSE_MISMATCH", CauseMismatch), constant("CAUSE_STUCK", CauseStuck),
		constant("CAUSE_CRAMPED", CauseCramped), constant("CAUSE_YIELDING", CauseYielding),
		constant("CAUSE_ZONES_UNKNOWN", CauseZonesUnknown), constant("CAUSE_GOAL_IN_ZONE", CauseGoalInZone),
		constant("CAUSE_ZONES_IN_WAY", CauseZonesInWay), constant("CAUSE_IN_ZONE", CauseInZone),
		constant("CAUSE_SHUT_IN_ZONE", CauseShutInZone), constant("CAUSE_DOOR", CauseDoor),
	},
}

// Constants returns the lines of a type's .msg file that declare constants. They count towards a ROS 1 md5sum.
func Constants(t reflect.Type) []string { return constants[t] }
