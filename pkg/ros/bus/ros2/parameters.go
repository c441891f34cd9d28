package ros2

import (
	"slices"
	"strings"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/live"
)

var parameterEvents = topics.Topic[msgs.ParameterEvent]{Name: "/parameter_events", QoS: topics.QoS{Depth: 100}}

// ServeParameters gives a node ROS 2's six parameter services, and announces the changes made through them.
func ServeParameters(n *live.Node, fullName string) {
	s := &parameterServer{node: n, fullName: fullName, events: bus.Advertise(n, parameterEvents)}
	answer(n, "~/list_parameters", s.list)
	answer(n, "~/get_parameters", func(r *msgs.GetParametersRequest) msgs.GetParametersResponse {
		return msgs.GetParametersResponse{Values: list(r.Names, s.value)}
	})
	answer(n, "~/get_parameter_types", func(r *msgs.GetParameterTypesRequest) msgs.GetParameterTypesResponse {
		return msgs.GetParameterTypesResponse{Types: list(r.Names, func(name string) uint8 { return s.value(name).Type })}
	})
	answer(n, "~/describe_parameters", func(r *msgs.DescribeParametersRequest) msgs.DescribeParametersResponse {
		return msgs.DescribeParametersResponse{Descriptors: list(r.Names, s.describe)}
	})
	answer(n, "~/set_parameters", func(r *msgs.SetParametersRequest) msgs.SetParametersResponse {
		return msgs.SetParametersResponse{Results: list(r.Parameters, func(p msgs.Parameter) msgs.SetParametersResult {
			return s.set([]msgs.Parameter{p})
		})}
	})
	answer(n, "~/set_parameters_atomically", func(r *msgs.SetParametersAtomicallyRequest) msgs.SetParametersAtomicallyResponse {
		return msgs.SetParametersAtomicallyResponse{Result: s.set(r.Parameters)}
	})
}

func answer[Request, Response any](n bus.Node, service string, respond func(*Request) Response) {
	bus.Serve(n, service, func(r *Request, reply func(*Response)) { reply(new(respond(r))) })
}

func list[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

type parameterServer struct {
	node     *live.Node
	fullName string
	events   bus.Publisher[msgs.ParameterEvent]
}

// list gives the names that lie at most Depth dots below one of the prefixes. Zero means any depth.
func (s *parameterServer) list(r *msgs.ListParametersRequest) msgs.ListParametersResponse {
	shallow := func(name string) bool { return r.Depth == 0 || uint64(strings.Count(name, ".")) < r.Depth }
	var result msgs.ListParametersResult
	for _, p := range s.node.Parameters() {
		wanted := len(r.Prefixes) == 0 && shallow(p.Name) || slices.ContainsFunc(r.Prefixes, func(prefix string) bool {
			rest, below := strings.CutPrefix(p.Name, prefix+".")
			return p.Name == prefix || below && shallow(rest)
		})
		if !wanted {
			continue
		}
		result.Names = append(result.Names, p.Name)
		if dot := strings.LastIndexByte(p.Name, '.'); dot >= 0 && !slices.Contains(result.Prefixes, p.Name[:dot]) {
			result.Prefixes = append(result.Prefixes, p.Name[:dot])
		}
	}
	return msgs.ListParametersResponse{Result: result}
}

func (s *parameterServer) describe(name string) msgs.ParameterDescriptor {
	p, known := s.node.Parameter(name)
	return msgs.ParameterDescriptor{Name: name, Type: s.value(name).Type, Description: p.Doc, ReadOnly: known && !p.Live}
}

func (s *parameterServer) value(name string) msgs.ParameterValue {
	p, _ := s.node.Parameter(name)
	switch v := p.Value.(type) {
	case *bool:
		return msgs.ParameterValue{Type: msgs.ParameterBool, BoolValue: *v}
	case *int:
		return msgs.ParameterValue{Type: msgs.ParameterInteger, IntegerValue: int64(*v)}
	case *float64:
		return msgs.ParameterValue{Type: msgs.ParameterDouble, DoubleValue: *v}
	case *string:
		return msgs.ParameterValue{Type: msgs.ParameterString, StringValue: *v}
	case *[]float64:
		return msgs.ParameterValue{Type: msgs.ParameterDoubleArray, DoubleArrayValue: *v}
	case *[]string:
		return msgs.ParameterValue{Type: msgs.ParameterStringArray, StringArrayValue: *v}
	default:
		return msgs.ParameterValue{}
	}
}

func (s *parameterServer) set(changes []msgs.Parameter) msgs.SetParametersResult {
	err := s.node.Assign(list(changes, func(p msgs.Parameter) live.Assignment {
		return live.Assignment{Name: p.Name, Value: unwrap(p.Value)}
	})...)
	if err != nil {
		return msgs.SetParametersResult{Reason: err.Error()}
	}
	s.events.Publish(&msgs.ParameterEvent{
		Stamp: msgs.TimeAt(s.node.Now()), Node: s.fullName,
		ChangedParameters: list(changes, func(p msgs.Parameter) msgs.Parameter {
			return msgs.Parameter{Name: p.Name, Value: s.value(p.Name)}
		}),
	})
	return msgs.SetParametersResult{Successful: true}
}

func unwrap(v msgs.ParameterValue) any {
	switch v.Type {
	case msgs.ParameterBool:
		return v.BoolValue
	case msgs.ParameterInteger:
		return int(v.IntegerValue)
	case msgs.ParameterDouble:
		return v.DoubleValue
	case msgs.ParameterString:
		return v.StringValue
	case msgs.ParameterBoolArray:
		return list(v.BoolArrayValue, func(b bool) any { return b })
	case msgs.ParameterIntegerArray:
		return list(v.IntegerArrayValue, func(i int64) any { return int(i) })
	case msgs.ParameterDoubleArray:
		return list(v.DoubleArrayValue, func(x float64) any { return x })
	case msgs.ParameterStringArray:
		return list(v.StringArrayValue, func(s string) any { return s })
	default:
		return nil
	}
}
