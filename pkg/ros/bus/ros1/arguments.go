package ros1

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"modnav/msgs/topics"
)

// sharedSpace is where, in the node's namespace, parameters for every process of one robot may be put.
const sharedSpace = "modnav"

// renamed holds the topics that have other names on ROS 1.
var renamed = map[string]string{
	topics.GoalPose.Name: "move_base_simple/goal",
	topics.Goal.Name:     "mission_goal", // rviz advertises goal, with another type, as it starts
}

var legalName = regexp.MustCompile(`^[~/]?[A-Za-z][\w/]*$`)

// identity is what the command line and the environment say of a node.
type identity struct {
	name, namespace string // both in full
	master          *url.URL
	host            string
	remappings      map[string]string // between full names
	parameters      map[string]any
}

func identify(defaultName string, arguments []string) (*identity, error) {
	id := &identity{remappings: map[string]string{}, parameters: map[string]any{}}
	special, remappings := map[string]string{}, map[string]string{}
	for _, argument := range arguments {
		switch key, value, _ := strings.Cut(argument, ":="); {
		case strings.HasPrefix(key, "__"):
			special[key] = value
		case strings.HasPrefix(key, "_"):
			id.parameters[key[1:]] = parseValue(value)
		case legalName.MatchString(key) && legalName.MatchString(value):
			remappings[key] = value
		default:
			return nil, fmt.Errorf("%q is no remapping of one name to another; a parameter is given as _NAME:=VALUE", argument)
		}
	}
	id.namespace = path.Join("/", cmp.Or(special["__ns"], os.Getenv("ROS_NAMESPACE")))
	id.name = path.Join(id.namespace, cmp.Or(special["__name"], defaultName))
	if !legalName.MatchString(id.name) {
		return nil, fmt.Errorf("%q is no name for a node; use letters, digits and underscores", id.name)
	}
	for from, to := range remappings {
		id.remappings[id.expand(from)] = id.expand(to)
	}

	address := cmp.Or(special["__master"], os.Getenv("ROS_MASTER_URI"), "http://localhost:11311")
	var err error
	if id.master, err = url.Parse(address); err != nil || id.master.Port() == "" {
		return nil, fmt.Errorf("ROS_MASTER_URI is %q; it should look like http://localhost:11311", address)
	}
	id.host = cmp.Or(special["__hostname"], special["__ip"], os.Getenv("ROS_HOSTNAME"), os.Getenv("ROS_IP"))
	if id.host == "" {
		id.host, err = os.Hostname()
	}
	return id, err
}

// parseValue leaves all but a list as text, which the parameter converts to its own type.
func parseValue(text string) any {
	var list []any
	if strings.HasPrefix(text, "[") && yaml.Unmarshal([]byte(text), &list) == nil {
		return list
	}
	return text
}

func (id *identity) expand(name string) string {
	switch {
	case strings.HasPrefix(name, "/"):
		return path.Clean(name)
	case strings.HasPrefix(name, "~"):
		return path.Join(id.name, name[1:])
	default:
		return path.Join(id.namespace, name)
	}
}

func (id *identity) resolve(topic string) string {
	full := id.expand(cmp.Or(renamed[topic], topic))
	return cmp.Or(id.remappings[full], full)
}

// listenAddress is on loopback if the node's host is, and otherwise on every interface, as for any ROS 1 node.
func (id *identity) listenAddress() string {
	switch {
	case id.host == "localhost":
		return "127.0.0.1:0"
	case strings.HasPrefix(id.host, "127."):
		return id.host + ":0"
	default:
		return ":0"
	}
}
