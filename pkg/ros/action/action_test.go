package action_test

import (
	"slices"
	"testing"

	"modnav/msgs"
	"modnav/pkg/ros/action"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

type number struct{ N uint8 }

// A counter runs any number of goals at once. The test ends them.
type counter struct {
	*testing.T
	bus       *inproc.Bus
	goals     []*action.Goal[number, number]
	cancelled int
	statuses  []int8
}

func newCounter(t *testing.T) *counter {
	c := &counter{T: t, bus: inproc.New(1, nil)}
	n := c.bus.Node("server")
	action.Serve(n, "count", action.Handler[number, number, number]{
		Accept: func() bool { return true },
		Start:  func(_ *number, g *action.Goal[number, number]) { c.goals = append(c.goals, g) },
		Cancel: func(*action.Goal[number, number]) { c.cancelled++ },
	})
	bus.Subscribe(n, action.StatusTopic("count"), func(m *msgs.GoalStatusArray) {
		c.statuses = nil
		for _, s := range m.StatusList {
			c.statuses = append(c.statuses, s.Status)
		}
	})
	return c
}

func id(n uint8) msgs.UUID { return msgs.UUID{UUID: [16]uint8{n}} }

func call[Response, Request any](c *counter, service string, request Request) (answer Response) {
	if err := inproc.Call(c.bus, "count/_action/"+service, &request, func(r *Response) { answer = *r }); err != nil {
		c.Fatal(err)
	}
	c.bus.Run(1)
	return answer
}

func (c *counter) send(n uint8) bool {
	return call[msgs.SendGoalResponse[number]](c, "send_goal", msgs.SendGoalRequest[number]{GoalID: id(n)}).Accepted
}

func TestCancelPolicy(t *testing.T) {
	const done, on, off = msgs.StatusSucceeded, msgs.StatusExecuting, msgs.StatusCanceling
	for name, want := range map[string]struct {
		request  msgs.GoalInfo
		code     int8
		statuses []int8
	}{
		"all":      {msgs.GoalInfo{}, msgs.CancelAccepted, []int8{done, off, off, off}},
		"one":      {msgs.GoalInfo{GoalID: id(3)}, msgs.CancelAccepted, []int8{done, on, off, on}},
		"up to":    {msgs.GoalInfo{Stamp: msgs.TimeAt(2)}, msgs.CancelAccepted, []int8{done, off, off, on}},
		"both":     {msgs.GoalInfo{GoalID: id(4), Stamp: msgs.TimeAt(1)}, msgs.CancelAccepted, []int8{done, off, on, off}},
		"unknown":  {msgs.GoalInfo{GoalID: id(9)}, msgs.CancelUnknownGoal, []int8{done, on, on, on}},
		"too late": {msgs.GoalInfo{GoalID: id(1)}, msgs.CancelGoalTerminated, []int8{done, on, on, on}},
	} {
		c := newCounter(t)
		for n := range uint8(4) {
			c.send(n + 1) // at time n
		}
		c.goals[0].End(msgs.StatusSucceeded, number{})
		for range 2 {
			got := call[msgs.CancelGoalResponse](c, "cancel_goal", msgs.CancelGoalRequest{GoalInfo: want.request})
			if got.ReturnCode != want.code || !slices.Equal(c.statuses, want.statuses) || c.cancelled != len(got.GoalsCanceling) {
				t.Errorf("%s: got %+v, statuses %v and %d cancels; want %+v", name, got, c.statuses, c.cancelled, want)
			}
		}
	}
}

// Open-RMF's adapter asks over and over, and plans again if it is told UNKNOWN.
func TestAClientThatPollsIsNeverToldThatItsGoalIsUnknown(t *testing.T) {
	c := newCounter(t)
	c.send(1)
	answers := make([]int8, 3000)
	for i := range answers {
		request := &msgs.GetResultRequest[number]{GoalID: id(1)}
		if err := inproc.Call(c.bus, "count/_action/get_result", request, func(r *msgs.GetResultResponse[number]) { answers[i] = r.Status }); err != nil {
			t.Fatal(err)
		}
	}
	c.goals[0].End(msgs.StatusSucceeded, number{})
	want := slices.Concat(slices.Repeat([]int8{msgs.StatusSucceeded}, 1024), slices.Repeat([]int8{msgs.StatusExecuting}, 3000-1024))
	if !slices.Equal(answers, want) {
		t.Errorf("the answers run %v", slices.Compact(answers))
	}
}

func TestRecentResultsAreKept(t *testing.T) {
	c := newCounter(t)
	for n := range uint8(100) {
		c.send(n + 1)
		c.goals[n].End(msgs.StatusAborted, number{n + 1})
	}
	result := func(n uint8) msgs.GetResultResponse[number] {
		return call[msgs.GetResultResponse[number]](c, "get_result", msgs.GetResultRequest[number]{GoalID: id(n)})
	}
	if old, recent := result(1), result(80); old.Status != msgs.StatusUnknown || recent.Status != msgs.StatusAborted || recent.Result.N != 80 {
		t.Errorf("an old result is %+v and a recent one %+v", old, recent)
	}
	if c.send(100) {
		t.Error("a goal ID was accepted twice")
	}
}
