package live

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// ParameterError is a value that Declare refused.
type ParameterError struct {
	Name  string
	Cause error
}

func (e *ParameterError) Error() string { return "parameter " + e.Name + ": " + e.Cause.Error() }

// Declare implements bus.Node.
func (n *Node) Declare(p bus.Parameter) error {
	if _, known := n.Parameter(p.Name); known {
		return fmt.Errorf("node %s declares the parameter %s twice", n.name, p.Name)
	}
	var err error
	if value, given := n.link.Parameter(p.Name); given {
		err = Convert(value, p.Value)
	}
	if err == nil && p.Check != nil {
		err = p.Check()
	}
	if err != nil {
		return &ParameterError{p.Name, err}
	}
	n.parameters = append(n.parameters, p)
	return nil
}

// Parameters lists what has been declared, in that order.
func (n *Node) Parameters() []bus.Parameter { return n.parameters }

// Parameter finds a declared parameter.
func (n *Node) Parameter(name string) (bus.Parameter, bool) {
	i := slices.IndexFunc(n.parameters, func(p bus.Parameter) bool { return p.Name == name })
	if i < 0 {
		return bus.Parameter{}, false
	}
	return n.parameters[i], true
}

// Assignment is a new value for a parameter, in a form that Convert takes.
type Assignment struct {
	Name  string
	Value any
}

// Assign makes all the changes or none. It is called from one of the node's handlers.
func (n *Node) Assign(changes ...Assignment) error {
	if len(changes) == 0 {
		return nil
	}
	p, known := n.Parameter(changes[0].Name)
	if !known {
		return fmt.Errorf("node %s has no parameter %s", n.name, changes[0].Name)
	}
	variable := reflect.ValueOf(p.Value).Elem()
	old, wanted := variable.Interface(), reflect.New(variable.Type())
	if err := Convert(changes[0].Value, wanted.Interface()); err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	// Loading a dump of the parameters sets even the fixed ones, to what they are.
	if fmt.Sprint(old) == fmt.Sprint(wanted.Elem()) {
		return n.Assign(changes[1:]...)
	}
	if !p.Live {
		return fmt.Errorf("%s is read at start-up; restart the node to change it", p.Name)
	}
	store := func(value reflect.Value) error {
		variable.Set(value)
		if p.Check != nil {
			if err := p.Check(); err != nil {
				return fmt.Errorf("%s: %w", p.Name, err)
			}
		}
		return nil
	}
	err := store(wanted.Elem())
	if err == nil {
		err = n.Assign(changes[1:]...)
	}
	if err != nil {
		return errors.Join(err, store(reflect.ValueOf(old)))
	}
	return nil
}

// Convert stores a value as a user gave it in a parameter's variable. It takes what can only mean one thing: 1 for
// 1.0, text for a number or a truth value, one item for a list, or a list of points for their numbers.
// On an error the variable is unchanged.
func Convert(value, variable any) error {
	switch to := variable.(type) {
	case *bool:
		return convert(value, to, "true or false", parseTruth)
	case *int:
		return convert(value, to, "a whole number", strconv.Atoi)
	case *float64:
		return convert(value, to, "a number", func(s string) (float64, error) {
			x, err := strconv.ParseFloat(s, 64)
			if !geom.Finite(x) {
				err = strconv.ErrRange
			}
			return x, err
		})
	case *string:
		return convert(value, to, "text", func(s string) (string, error) { return s, nil })
	case *[]float64:
		return convertList(value, to)
	default:
		return convertList(value, variable.(*[]string))
	}
}

func parseTruth(s string) (bool, error) {
	s = strings.ToLower(s)
	switch s {
	case "yes", "on":
		return true, nil
	case "no", "off":
		return false, nil
	default:
		return strconv.ParseBool(s)
	}
}

func convert[T any](value any, to *T, wanted string, parse func(string) (T, error)) error {
	parsed, err := parse(strings.TrimSpace(fmt.Sprint(value)))
	if _, list := value.([]any); list || value == nil || err != nil {
		return fmt.Errorf("%q is not %s", fmt.Sprint(value), wanted)
	}
	*to = parsed
	return nil
}

func convertList[T any](value any, to *[]T) error {
	var items []any
	if value != "" { // ROS 2's own tools have no way to write an empty list
		items = flatten(value)
	}
	converted := make([]T, len(items))
	for i, item := range items {
		if err := Convert(item, &converted[i]); err != nil {
			return err
		}
	}
	*to = converted
	return nil
}

func flatten(value any) (flat []any) {
	items, list := value.([]any)
	if !list {
		return []any{value}
	}
	for _, item := range items {
		flat = append(flat, flatten(item)...)
	}
	return flat
}
