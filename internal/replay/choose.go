package replay

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"modnav/msgs/topics"
	"modnav/pkg/ros/bag"
)

// choice is the topics of a bag that may be played, each kind in order of preference.
type choice struct {
	odom, scans, ranges, depth, tf, tfStatic, maps, initial, goals []*bag.Topic
}

// choose goes by type, and by name only among topics of one type.
func choose(b *bag.Bag, o *Options) (c choice, err error) {
	if c.odom, err = chooseOdometry(b, o.Odom); err != nil {
		return c, err
	}
	home := "/" // the robot's namespace, as far as it can be told
	if len(c.odom) > 0 {
		home = c.odom[0].Name
	}
	if c.scans, err = named(b, topics.Scan.Channel(), home, "--scan", o.Scans); err != nil {
		return c, err
	}
	if c.ranges, err = named(b, topics.Ranges.Channel(), home, "--range", o.Ranges); err != nil {
		return c, err
	}
	if c.depth, err = depthTopics(b, o.Depth); err != nil {
		return c, err
	}
	c.tf, c.tfStatic = called(b, topics.TF.Channel(), home, "tf"), called(b, topics.TFStatic.Channel(), home, "tf_static")
	c.maps, c.initial = called(b, topics.Map.Channel(), home, "map"), called(b, topics.InitialPose.Channel(), home, "initialpose")
	c.goals = called(b, topics.GoalPose.Channel(), home, "goal_pose", "move_base_simple/goal")
	return c, nil
}

func chooseOdometry(b *bag.Bag, given string) ([]*bag.Topic, error) {
	all, err := named(b, topics.Odom.Channel(), "/", "--odom", strings.Fields(given))
	if err != nil || len(names(all)) <= 1 {
		return all, err
	}
	usual := filter(all, func(t *bag.Topic) bool { return t.Name == bag.AbsoluteName(topics.Odom.Name) })
	if len(usual) == 0 {
		return nil, fmt.Errorf("it has odometry on %s; choose one with --odom", list(names(all)))
	}
	return usual, nil
}

// named returns the topics of a channel's type that a flag names or, if it names none, all of them: first those
// nearest to home, then those with the usual name, then those with the shortest.
func named(b *bag.Bag, c topics.Channel, home, flag string, given []string) (chosen []*bag.Topic, err error) {
	all := filter(b.Topics, func(t *bag.Topic) bool { return t.Holds(c.Type) })
	for _, name := range given {
		if !slices.Contains(names(all), bag.AbsoluteName(name)) {
			return nil, fmt.Errorf("%s: there is no %s on %s; topics of that type: %s", flag, c.Type.Name(), name, cmp.Or(list(names(all)), "none"))
		}
	}
	if len(given) > 0 {
		return filter(all, func(t *bag.Topic) bool {
			return slices.ContainsFunc(given, func(name string) bool { return bag.AbsoluteName(name) == t.Name })
		}), nil
	}
	rank := func(t *bag.Topic) []int {
		unusual := 1
		if path.Base(t.Name) == c.Name {
			unusual = 0
		}
		return []int{-sharedFolders(t.Name, home), unusual, len(t.Name)}
	}
	slices.SortStableFunc(all, func(x, y *bag.Topic) int { return slices.Compare(rank(x), rank(y)) })
	return all, nil
}

// called returns the topics of a channel's type that have one of some names in a namespace above home.
func called(b *bag.Bag, c topics.Channel, home string, endings ...string) []*bag.Topic {
	return filter(b.Topics, func(t *bag.Topic) bool {
		return t.Holds(c.Type) && slices.ContainsFunc(endings, func(ending string) bool {
			namespace, found := strings.CutSuffix(t.Name, "/"+ending)
			return found && (home == "/" || strings.HasPrefix(home, namespace+"/"))
		})
	})
}

func sharedFolders(a, b string) (count int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}

func filter(all []*bag.Topic, keep func(*bag.Topic) bool) []*bag.Topic {
	return slices.DeleteFunc(slices.Clone(all), func(t *bag.Topic) bool { return !keep(t) })
}

// names lists each once: a topic of a bag may come with several definitions.
func names(all []*bag.Topic) (unique []string) {
	for _, t := range all {
		unique = append(unique, t.Name)
	}
	return slices.Compact(unique)
}

func list(items []string) string {
	const most = 12
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// lacking says what a bag holds, and what a replay would need besides.
func lacking(b *bag.Bag, odometry, ranges bool) error {
	var holds, needs []string
	for _, t := range b.Topics {
		holds = append(holds, fmt.Sprintf("%s (%s)", t.Name, path.Base(t.Type)))
	}
	if !ranges {
		needs = append(needs, "range data (LaserScan, Range, PointCloud2 or a depth Image)")
	}
	if !odometry {
		needs = append(needs, "odometry (Odometry, or tf from odom to the base)")
	}
	return fmt.Errorf("there is nothing to navigate by: it holds %s, and is missing %s", cmp.Or(list(holds), "no messages"), strings.Join(needs, " and "))
}
