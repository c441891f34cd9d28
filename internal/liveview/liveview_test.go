package liveview

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/site"
)

const eventually = time.Minute // matters only on a failure

// A rig is the node on a bus that runs by itself, with a stand-in for the other nodes.
type rig struct {
	*testing.T
	server *Server
	others bus.Node
	link   string
}

func start(t *testing.T, o Options, method nodes.Method) *rig {
	b := inproc.New(1, nil)
	settings := nodes.Defaults(robot.Robot{Name: "<b>", Footprint: geom.Disc(0.2), MaxSpeed: 1})
	settings.MapFrame, settings.Method, o.Address = "map", method, "127.0.0.1:0"
	server, err := Start(b.Node("view"), &settings, o)
	require.NoError(t, err)
	r := &rig{t, server, b.Node("others"), server.Links()[0]}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for t.Context().Err() == nil {
			b.Run(0.1)
			time.Sleep(time.Millisecond)
		}
		b.Shutdown()
	}()
	t.Cleanup(func() { <-ended })
	return r
}

func (r *rig) onBus(work func()) {
	done := make(chan struct{})
	r.others.Post(func() {
		work()
		close(done)
	})
	<-done
}

func (r *rig) open() *http.Response {
	response, err := http.Get(r.link + "stream")
	require.NoError(r, err)
	r.Cleanup(func() { _ = response.Body.Close() })
	return response
}

// watch keeps a stream read, once it has begun.
func (r *rig) watch() io.Closer {
	body := r.open().Body
	_, err := body.Read(make([]byte, 1))
	require.NoError(r, err)
	go func() { _, _ = io.Copy(io.Discard, body) }()
	return body
}

func (r *rig) order(text string) (done bool, said string) {
	response, err := http.Post(r.link+"order", "application/json", strings.NewReader(text))
	require.NoError(r, err)
	defer response.Body.Close()
	var answer struct {
		Done bool
		Said string
	}
	require.NoError(r, json.NewDecoder(response.Body).Decode(&answer))
	return answer.Done, answer.Said
}

func (r *rig) refuses(text, cause string) {
	done, said := r.order(text)
	assert.False(r, done, text)
	assert.Contains(r, said, cause)
}

func TestWhoIsServed(t *testing.T) {
	local, lan := accessTo(netip.MustParseAddrPort("127.0.0.1:8800"), "localhost"), accessTo(netip.MustParseAddrPort("0.0.0.0:8800"), "")
	local.own, lan.own = "rover", "rover"
	assert.Equal(t, []string{"http://localhost:8800/"}, local.links())
	assert.Contains(t, lan.links(), "http://localhost:8800/?token="+lan.token)
	assert.NotEqual(t, lan.token, accessTo(lan.bound, "").token)
	token := "?token=" + lan.token
	for _, c := range []struct {
		access
		url, header, value, refusal string
	}{
		{local, "http://localhost:9000/stream", "Origin", "http://localhost:9000", ""},
		{local, "http://[::1]:8800/", "Sec-Fetch-Site", "cross-site", ""},
		{local, "http://other.example:8800/", "", "", "names"},
		{local, "http://localhost.example/", "", "", "names"},
		{local, "http://rover.example/", "", "", "names"},
		{local, "http://192.0.2.1/", "", "", "names"},
		{local, "http://localhost:8800/order", "Origin", "http://localhost:3000", "own page"},
		{local, "http://localhost:8800/order", "Origin", "null", "own page"},
		{local, "http://localhost:8800/stream", "Sec-Fetch-Site", "same-site", "own page"},
		{lan, "http://192.0.2.1:8800/stream" + token, "", "", ""},
		{lan, "http://Rover.local:8800/" + token, "", "", ""},
		{lan, "http://other.example:8800/" + token, "", "", "names"},
		{lan, "http://192.0.2.1:8800/order" + token, "Origin", "http://other.example", "own page"},
		{lan, "http://192.0.2.1:8800/", "", "", "token"},
		{lan, "http://localhost:8800/order?token=" + lan.token[1:], "", "", "token"},
	} {
		request := httptest.NewRequest(http.MethodGet, c.url, nil) // which is sent nowhere
		request.Header.Set(c.header, c.value)
		refusal := c.access.refusal(request)
		assert.True(t, strings.Contains(refusal, c.refusal) && (refusal == "") == (c.refusal == ""), "%v: %q", c, refusal)
	}
}

func TestRequestsAreBounded(t *testing.T) {
	r := start(t, Options{}, nodes.Full)
	for _, c := range []struct {
		body, header, value string
		status              int
	}{
		{`{"do": "cancel"}`, "Content-Type", "text/plain", http.StatusUnsupportedMediaType},
		{`{"do": "cancel"}`, "Origin", "http://other.example", http.StatusForbidden},
		{`{"do": "cancel"}`, "Cookie", strings.Repeat("x", 2*mostBytes), http.StatusRequestHeaderFieldsTooLarge},
		{`{"name": "` + strings.Repeat("x", mostBytes) + `"}`, "Accept", "*/*", http.StatusBadRequest},
		{`{"do": "goal", "points": [[1e999, 0]]}`, "Accept", "*/*", http.StatusBadRequest},
	} {
		request, _ := http.NewRequest(http.MethodPost, r.link+"order", strings.NewReader(c.body))
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(c.header, c.value)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		assert.Equal(t, c.status, response.StatusCode, c.header)
		_ = response.Body.Close()
	}
	for range mostViewers {
		require.Equal(t, http.StatusOK, r.open().StatusCode)
	}
	assert.Equal(t, http.StatusServiceUnavailable, r.open().StatusCode)
}

func TestOrdersBecomeMessages(t *testing.T) {
	r := start(t, Options{NoSite: "name a site"}, nodes.Full)
	const goal = `{"do": "goal", "points": [[1, 2]], "yaw": 0.5}`
	r.refuses(goal, "nobody is watching")
	r.watch()
	r.refuses(goal, "the mission node is not running")
	goals, cancels := make(chan geom.Pose, 1), make(chan bool, 1)
	r.onBus(func() {
		bus.Subscribe(r.others, topics.GoalPose, func(m *msgs.PoseStamped) { goals <- m.Pose.Planar() })
		bus.Subscribe(r.others, topics.CancelGoal, func(*msgs.Empty) { cancels <- true })
	})
	r.refuses(`{"do": "goal"}`, "one point")
	r.refuses(`{"do": "goal", "points": [[1e300, 0]]}`, "at most")
	r.refuses(`{"do": "pose", "points": [[1, 2]]}`, "heading")
	r.refuses(`{"do": "place", "name": "a", "points": [[1, 2]]}`, "name a site")
	r.refuses(`{"do": "save", "name": "elsewhere.yaml"}`, "not making a map")
	r.refuses(`{"do": "fly"}`, "no order")
	r.order(goal)
	got := <-goals
	assert.InDeltaSlice(t, []float64{1, 2, 0.5}, []float64{got.X, got.Y, got.Yaw}, 1e-9)
	_, said := r.order(`{"do": "cancel"}`)
	assert.Equal(t, "there was no goal to cancel", said)
	<-cancels
}

const stairs = `{"do": "zone", "name": "stairs", "points": [[0, 0], [1, 0], [1, 1]]}`

func TestAZoneThatCouldNotBeHonouredIsNotWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lab.site.yaml")
	r := start(t, Options{Site: path}, nodes.FDES)
	r.watch()
	r.refuses(stairs, "only by the method full")
	r = start(t, Options{Site: path}, nodes.Full)
	r.watch()
	r.refuses(`{"do": "zone", "name": "county", "points": [[0, 0], [9000, 0], [0, 9000]]}`, "zones")
	assert.NoFileExists(t, path)
}

func TestTheSiteOfAnEarlierMapIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lab.site.yaml")
	r := start(t, Options{Site: path, SiteGoesWithMap: true}, nodes.Full)
	r.watch()
	for _, order := range []string{stairs, `{"do": "place", "name": "a", "points": [[5, 5]]}`} {
		done, said := r.order(order)
		require.True(t, done, said)
	}
	before, _ := os.ReadFile(path)
	r.onBus(func() { bus.Advertise(r.others, topics.Site).Publish(&site.Site{}) })
	r.refuses(`{"do": "remove", "part": "keep_out", "name": "stairs"}`, "another map")
	after, _ := os.ReadFile(path)
	assert.Equal(t, string(before), string(after))
}

func TestNothingIsHeardWhileNobodyLooks(t *testing.T) {
	r := start(t, Options{}, nodes.Full)
	listens := func() (some bool) {
		r.onBus(func() {
			for _, c := range topics.All {
				some = some || r.others.Subscribers(c.Name, c.Type) > 0
			}
		})
		return some
	}
	assert.False(t, listens())
	viewer := r.watch()
	assert.True(t, listens())
	_ = viewer.Close()
	assert.Eventually(t, func() bool { return !listens() }, eventually, time.Millisecond)
}

func TestAStalledViewerHoldsNobodyUpAndThenSkipsAhead(t *testing.T) {
	const versions = 100
	r := start(t, Options{}, nodes.Full)
	stalled := bufio.NewReader(r.open().Body)
	filling := strings.Repeat("x", 200_000)
	for version := 1; version <= versions; version++ {
		r.onBus(func() {
			r.server.board.post("large", []any{version, filling})
			r.server.Frame()
		})
	}
	for count := 0; ; {
		line, err := stalled.ReadString('\n')
		require.NoError(t, err)
		if strings.HasPrefix(line, `{"large"`) {
			count++
		}
		if strings.HasPrefix(line, `{"large":[100,`) {
			assert.Less(t, count, versions/2)
			return
		}
	}
}
