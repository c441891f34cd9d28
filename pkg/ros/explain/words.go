package explain

import (
	"cmp"
	"fmt"
	"slices"

	"modnav/msgs"
	"modnav/pkg/control/behavior"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
)

var verbs = [...][2]string{
	drives:     {"driving on", "drive on"},
	stands:     {"waiting", "wait"},
	spinsLeft:  {"turning left", "turn left"},
	spinsRight: {"turning right", "turn right"},
	backs:      {"backing", "back"},
	sidesteps:  {"moving sideways", "move sideways"},
	leansLeft:  {"steering left", "steer left"},
	leansRight: {"steering right", "steer right"},
	slows:      {"slowing", "slow"},
	hurries:    {"pressing on", "press on"},
}

var (
	routeFollow, avoidObstacle = behavior.Progress{}.Name(), behavior.Clearance{}.Name()
	giveWay                    = (&behavior.GiveWay{}).Name()
	// The things that these name say enough of them.
	ownBehaviours = []string{routeFollow, avoidObstacle, giveWay, behavior.KeepOut{}.Name()}
)

// contour is the mode of the method mnn in which the robot goes round an obstacle.
const contour = "contour"

// explainChoice tells the decision that has prevailed.
func (x *Explainer) explainChoice() Explanation {
	c, d := &x.choices.shown, &x.choices.told
	e := Explanation{Mood: Slowed, Prices: pricesOf(d)}
	switch {
	case c.behaviour != "":
		e.Text, e.Otherwise = x.byBehaviour(), otherwisePriced(e.Prices)
		if x.choices.variant.amongOthers {
			e.Text += ", among others"
		}
	case c.struck:
		e.Text = x.byCheck()
		e.Otherwise = "it would drive on, but could not then brake in time"
	case c.cause != cause{}:
		e.Text = x.byLimit()
		e.Otherwise = fmt.Sprintf("it would drive faster than %.2f m/s", motion.Travel(d.Velocity))
	default:
		e.Text, e.Mood = x.unhindered(), Cruising
		e.Mark = x.markCause(c.shut, x.route.place)
	}
	if c.thing.Name != "" {
		e.Mark = x.inOdometry(c.thing.Name, c.thingAt(x.choices.latest().time), c.thing.Radius)
	}
	switch {
	case c.behaviour == giveWay:
		e.Mood = Yielding
	case c.act == stands:
		e.Mood = Stopped
	}
	return e
}

// doing names the act. A robot that has turned aside already is only keeping to that side.
func (x *Explainer) doing() string {
	a, n := x.choices.shown.act, x.choices.variant
	switch {
	case a == stands && n.rolling:
		return x.verb("stopping", "stop")
	case a == leansLeft && n.turn != spinsLeft:
		return x.verb("staying left", "stay left")
	case a == leansRight && n.turn != spinsRight:
		return x.verb("staying right", "stay right")
	default:
		return x.verb(verbs[a][0], verbs[a][1])
	}
}

// thing says what and where it is, by the gap between it and the body.
func (x *Explainer) thing() string {
	t, side := &x.choices.shown.thing, sides[x.choices.side]
	gap := x.subject.Robot.Footprint.Distance(x.choices.offset) - t.Radius
	if gap < 0.05 {
		return t.Name + " close " + side
	}
	return fmt.Sprintf("%s %.1f m %s", t.Name, gap, side)
}

func (x *Explainer) byBehaviour() string {
	c, crossing := &x.choices.shown, x.choices.variant.crossing
	switch {
	case c.thing.Name == "":
		return x.doing() + " for the behaviour " + c.behaviour
	case c.behaviour == contour:
		return x.verb("following", "follow") + " the edge of " + x.thing()
	case !slices.Contains(ownBehaviours, c.behaviour):
		return x.doing() + " for the behaviour " + c.behaviour + ", because of " + x.thing()
	case c.act == stands:
		return x.doing() + " for " + x.thing()
	case crossing == msgs.CrossesBehind:
		return x.doing() + " to pass behind " + x.thing()
	case crossing == msgs.CrossesInFront:
		return x.doing() + " to pass in front of " + x.thing()
	default:
		return x.doing() + " to keep clear of " + x.thing()
	}
}

func (x *Explainer) byCheck() string {
	if x.choices.shown.thing.Name == "" {
		return x.doing() + ": there is no room to go on"
	}
	return x.doing() + ": " + x.thing() + " leaves too little room"
}

func (x *Explainer) byLimit() string {
	c, d := &x.choices.shown, &x.choices.told
	switch {
	case c.thing.Name != "" && (c.act == slows || c.act == stands):
		return x.doing() + " for " + x.thing()
	case c.thing.Name != "":
		return x.doing() + " with care, for " + x.thing()
	case d.LimitCode == trajectory.People && c.act == backs:
		return x.doing() + " slowly, since someone could be behind"
	case d.LimitCode == trajectory.Restricted && c.act == stands:
		return x.doing() + ": " + cmp.Or(x.route.reason, "the zones have not arrived")
	case d.LimitCode == trajectory.Restricted:
		return fmt.Sprintf("%s to a speed limit of %.2g m/s", x.verb("keeping", "keep"), motion.Travel(d.Velocity))
	case d.LimitCode == trajectory.Doubt:
		return x.doing() + ": " + doubt(&d.Reason)
	case c.act == stands:
		return d.Limit
	default:
		return x.doing() + ": " + d.Limit
	}
}

func doubt(r *msgs.Reason) string {
	switch r.Unsure {
	case "":
		return "it is unsure which behaviour should lead"
	case avoidObstacle:
		return fmt.Sprintf("only %.0f%% of the readings ahead are valid", 100*r.Validity)
	case routeFollow:
		return "its position is uncertain"
	case giveWay:
		return "it has lost sight of someone near"
	default:
		return "the behaviour " + r.Unsure + " is unsure"
	}
}

// unhindered tells a choice that only the route or the task has shaped.
func (x *Explainer) unhindered() string {
	c, task := &x.choices.shown, x.mission.Doing
	switch {
	case x.goal.Way == msgs.WayExact || x.goal.Way == msgs.WayTeleop:
		return cmp.Or(task, x.doing())
	case c.shut != msgs.CauseNone && c.shut == x.route.cause:
		return x.towardsBlockage()
	case task != "":
		return task + ": " + x.alongRoute()
	default:
		return x.alongRoute()
	}
}

func (x *Explainer) towardsBlockage() string {
	switch {
	case x.route.cause == msgs.CauseInZone || x.route.cause == msgs.CauseYielding:
		return x.route.reason
	case x.route.found:
		return x.verb("going to look: ", "go to look: ") + shutWay(x.route, 0)
	default:
		return x.verb("waiting: ", "wait: ") + shutWay(x.route, 0)
	}
}

func (x *Explainer) alongRoute() string {
	c := &x.choices.shown
	way, follow := "the route", x.verb("following", "follow")
	switch {
	case x.goal.Way == msgs.WayPath:
		way = "the path"
	case !x.route.found: // there is no planner
		way, follow = "the goal", x.verb("heading for", "head for")
	}
	switch spins := c.act == spinsLeft || c.act == spinsRight; {
	case c.manner == trajectory.Waiting:
		return x.verb("waiting", "wait") + " for a route"
	case c.manner == trajectory.AtGoal && spins:
		return x.doing() + " to the goal's heading"
	case c.manner == trajectory.AtGoal:
		return x.verb("stopping", "stop") + " at the goal"
	case c.manner == trajectory.Manoeuvring && c.act == drives:
		return follow + " " + way + " exactly, where there is little room"
	case c.manner == trajectory.Manoeuvring:
		return x.doing() + " in a manoeuvre, where there is little room"
	case spins:
		return x.doing() + " to face " + way
	case c.act != drives:
		return x.doing() + " along " + way
	}
	// A robot that does not obey may be far off its route, and the turn back to it is then the news.
	switch turn := x.choices.variant.turn; {
	case x.subject.OpenLoop && turn != stands:
		return "would " + verbs[turn][1] + " towards " + way
	case x.mission.Remaining < 1:
		return follow + " " + way + ", nearly there"
	default:
		return fmt.Sprintf("%s %s, %.0f m to go", follow, way, x.mission.Remaining)
	}
}

func pricesOf(d *msgs.Decision) (prices []Price) {
	if len(d.Prices) == 0 {
		return nil
	}
	for _, b := range d.Behaviours {
		prices = append(prices, Price{Behaviour: b.Name, Chosen: b.Chosen, Route: b.Route, Decisive: b.Name == d.Reason.Behaviour})
	}
	return prices
}

func otherwisePriced(prices []Price) string {
	for _, p := range prices {
		if p.Decisive {
			return fmt.Sprintf("it would follow the route, which %s prices at %.2f s, against %.2f s for this way", p.Behaviour, p.Route, p.Chosen)
		}
	}
	return "it would make straight for where it is going"
}
