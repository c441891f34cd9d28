package report

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

type shownSeries[T any] struct {
	Times []float64
	Items []T
}

type shown struct {
	Moments  shownSeries[struct{ Pose, Values []float64 }]
	Readings shownSeries[struct{ Hits []int }]
	Events   []event
}

// circle reports on a robot that drives round a circle, with a noisy lidar, and returns the page and its data.
func circle(t *testing.T, seconds float64, frame string) (string, shown) {
	b, random := inproc.New(1, nil), rand.New(rand.NewPCG(1, 1))
	settings := nodes.Defaults(robot.Robot{Footprint: geom.Disc(0.2), MaxSpeed: 1})
	settings.BaseFrame = frame
	r := Watch(b.Node("report"), Subject{Settings: &settings})
	base := b.Node("base")
	odom, scans := bus.Advertise(base, topics.Odom), bus.Advertise(base, topics.Scan)
	scan := msgs.LaserScan{AngleIncrement: 0.03, RangeMax: 10, Ranges: make([]float32, 200)}
	base.Every(0.1, func() {
		v := geom.Velocity{Speed: 1, TurnRate: 0.5}
		scan.Header = msgs.HeaderAt(base.Now(), frame)
		odom.Publish(&msgs.Odometry{Header: scan.Header, Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(geom.Pose{}.Advance(v, base.Now()))}, Twist: msgs.TwistWithCovariance{Twist: msgs.TwistOf(v)}})
		for i := range scan.Ranges {
			scan.Ranges[i] = 3 + random.Float32()
		}
		scans.Publish(&scan)
	})
	b.Run(seconds)
	r.Mark(1, frame, true)
	b.Shutdown()
	path := filepath.Join(t.TempDir(), "page.html")
	if err := r.Save(path, Heading{Warnings: []string{frame}, Title: frame, Verdict: frame, Notes: []string{frame}, Facts: []Fact{{frame, frame}}}); err != nil {
		t.Fatal(err)
	}
	page, _ := os.ReadFile(path)
	_, packed, _ := strings.Cut(string(page), `<div id="data" hidden>`)
	packed, _, _ = strings.Cut(packed, "<")
	var data shown
	plain, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	if err == nil {
		err = json.NewDecoder(plain).Decode(&data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(page), data
}

func TestAnHourIsThinnedEvenlyIntoASmallPage(t *testing.T) {
	page, data := circle(t, 3600, "base")
	if len(page) > 4<<20 {
		t.Errorf("the page takes %d bytes", len(page))
	}
	for name, series := range map[string]struct {
		times []float64
		gap   float64
	}{"moments": {data.Moments.Times, 0.21}, "readings": {data.Readings.Times, 2}} {
		times := slices.Concat([]float64{0}, series.times, []float64{3600})
		for i := 1; i < len(times); i++ {
			if times[i]-times[i-1] > series.gap {
				t.Fatalf("there are no %s from %g to %g s", name, times[i-1], times[i])
			}
		}
	}
	last := data.Moments.Items[len(data.Moments.Items)-1].Pose
	if math.Hypot(last[0]-2*math.Sin(1800), last[1]-2+2*math.Cos(1800)) > 0.002 {
		t.Errorf("the last pose is %v", last)
	}
	var hit geom.Vec
	reading := len(data.Readings.Times) - 1
	from := geom.Pose{}.Advance(geom.Velocity{Speed: 1, TurnRate: 0.5}, data.Readings.Times[reading]).Position()
	for step := range slices.Chunk(data.Readings.Items[reading].Hits, 2) {
		if hit = hit.Add(geom.Vec{X: float64(step[0]), Y: float64(step[1])}.Scale(0.01)); math.Abs(hit.Dist(from)-3.5) > 0.65 {
			t.Fatalf("a hit at %v is not 3 to 4 m from the robot at %v", hit, from)
		}
	}
}

func TestNamesAreTextAndNothingIsLoaded(t *testing.T) {
	const name = `</title></script><img src=x onerror=alert(1)>`
	page, data := circle(t, 1, name)
	if strings.Contains(page, "<img") || strings.Count(page, "</script>") != 1 || data.Events[0].Text != name {
		t.Errorf("the name became markup, or was lost: the events are %v", data.Events)
	}
	if found := regexp.MustCompile(`https?:|url\(|innerHTML`).FindString(page); found != "" {
		t.Errorf("the page holds %q", found)
	}
}

func TestClearanceIsKnownBeyondFusionsReach(t *testing.T) {
	_, data := circle(t, 1, "base")
	if clearance := data.Moments.Items[len(data.Moments.Items)-1].Values[1]; math.Abs(clearance-2.8) > 0.1 {
		t.Errorf("the clearance is %g, with echoes from 3 m and a radius of 0.2 m", clearance)
	}
}

func TestThePageHasAColourForEveryMood(t *testing.T) {
	source, err := os.ReadFile("../../pkg/ros/explain/explain.go")
	moods := regexp.MustCompile(`Mood = "(\w+)"`).FindAllSubmatch(source, -1)
	if len(moods) == 0 {
		t.Fatal("there are no moods", err)
	}
	for _, mood := range moods {
		if !strings.Contains(join("data.js"), string(mood[1])+`: ["#`) {
			t.Errorf("MOODS lacks %s", mood[1])
		}
	}
}

func TestCellsKeepTheirHistoryWithinALimit(t *testing.T) {
	var c cells
	c.change(0, &msgs.SensedCells{Occupied: []msgs.SensedCell{{ID: 1, Point: geom.Vec{X: 1}}, {ID: 2, Point: geom.Vec{X: 2}}}})
	c.change(5, &msgs.SensedCells{Cleared: []uint32{2}})
	for i := range maxCells + 10 {
		c.change(10+float64(i)/1000, &msgs.SensedCells{Cleared: []uint32{3}, Occupied: []msgs.SensedCell{{ID: 3}}})
	}
	c.change(500, &msgs.SensedCells{Whole: true})
	if got, want := c.flat()[:8], (numbers{1, 0, 0, 500, 2, 0, 0, 5}); !slices.Equal(got, want) || len(c.all) > maxCells {
		t.Errorf("of %d cells the first are %v; want %v", len(c.all), got, want)
	}
}
