package msgs

import "reflect"

// The types of rcl_interfaces, by which a ROS 2 node logs and offers its parameters.
type (
	// Log is one line on /rosout.
	Log struct {
		Stamp                     Time
		Level                     uint8
		Name, Msg, File, Function string
		Line                      uint32
	}
	// ParameterValue holds its value in the field that Type names.
	ParameterValue struct {
		Type              uint8
		BoolValue         bool
		IntegerValue      int64
		DoubleValue       float64
		StringValue       string
		ByteArrayValue    []uint8 `ros:"type=byte"`
		BoolArrayValue    []bool
		IntegerArrayValue []int64
		DoubleArrayValue  []float64
		StringArrayValue  []string
	}
	// Parameter is a named value.
	Parameter struct {
		Name  string
		Value ParameterValue
	}
	// ParameterEvent announces changes.
	ParameterEvent struct {
		Stamp                                               Time
		Node                                                string
		NewParameters, ChangedParameters, DeletedParameters []Parameter
	}
	// ParameterDescriptor says what a parameter is for.
	ParameterDescriptor struct {
		Name                               string
		Type                               uint8
		Description, AdditionalConstraints string
		ReadOnly, DynamicTyping            bool
		FloatingPointRange                 []FloatingPointRange
		IntegerRange                       []IntegerRange
	}
	// FloatingPointRange bounds a number.
	FloatingPointRange struct{ FromValue, ToValue, Step float64 }
	// IntegerRange bounds a whole number.
	IntegerRange struct {
		FromValue, ToValue int64
		Step               uint64
	}
	// SetParametersResult says why a change was refused.
	SetParametersResult struct {
		Successful bool
		Reason     string
	}
	// ListParametersResult holds names, and the groups that they are in.
	ListParametersResult struct{ Names, Prefixes []string }
)

// The values of ParameterValue.Type.
const (
	ParameterNotSet uint8 = iota
	ParameterBool
	ParameterInteger
	ParameterDouble
	ParameterString
	ParameterByteArray
	ParameterBoolArray
	ParameterIntegerArray
	ParameterDoubleArray
	ParameterStringArray
)

type (
	// ListParametersRequest asks for the names under some prefixes.
	ListParametersRequest struct {
		Prefixes []string
		Depth    uint64
	}
	// ListParametersResponse holds the names.
	ListParametersResponse struct{ Result ListParametersResult }
	// GetParametersRequest asks for values by name.
	GetParametersRequest struct{ Names []string }
	// GetParametersResponse holds them in the order asked.
	GetParametersResponse struct{ Values []ParameterValue }
	// GetParameterTypesRequest asks for types by name.
	GetParameterTypesRequest struct{ Names []string }
	// GetParameterTypesResponse holds them in the order asked.
	GetParameterTypesResponse struct{ Types []uint8 }
	// DescribeParametersRequest asks for descriptors by name.
	DescribeParametersRequest struct{ Names []string }
	// DescribeParametersResponse holds them in the order asked.
	DescribeParametersResponse struct{ Descriptors []ParameterDescriptor }
	// SetParametersRequest sets each parameter on its own.
	SetParametersRequest struct{ Parameters []Parameter }
	// SetParametersResponse has a result for each.
	SetParametersResponse struct{ Results []SetParametersResult }
	// SetParametersAtomicallyRequest sets all of the parameters or none.
	SetParametersAtomicallyRequest struct{ Parameters []Parameter }
	// SetParametersAtomicallyResponse has one result for all.
	SetParametersAtomicallyResponse struct{ Result SetParametersResult }
)

func init() {
	for _, message := range []any{
		Log{}, ParameterValue{}, Parameter{}, ParameterEvent{}, ParameterDescriptor{}, FloatingPointRange{},
		IntegerRange{}, SetParametersResult{}, ListParametersResult{},
	} {
		t := reflect.TypeOf(message)
		foreign[t] = "rcl_interfaces/msg/" + t.Name()
	}
	nameService[ListParametersRequest, ListParametersResponse]("rcl_interfaces/srv/ListParameters")
	nameService[GetParametersRequest, GetParametersResponse]("rcl_interfaces/srv/GetParameters")
	nameService[GetParameterTypesRequest, GetParameterTypesResponse]("rcl_interfaces/srv/GetParameterTypes")
	nameService[DescribeParametersRequest, DescribeParametersResponse]("rcl_interfaces/srv/DescribeParameters")
	nameService[SetParametersRequest, SetParametersResponse]("rcl_interfaces/srv/SetParameters")
	nameService[SetParametersAtomicallyRequest, SetParametersAtomicallyResponse]("rcl_interfaces/srv/SetParametersAtomically")
}
