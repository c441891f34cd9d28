package ros1_test

import (
	"bufio"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

func pageListens(g *graph) {
	scenario := g.write("watched.yaml", fmt.Sprintf(room, "jackal", 1.5))
	g.environment = append(slices.Clone(g.environment), "ROS_NAMESPACE=watched")
	launch := g.start("roslaunch", "modnav", "ros1.launch", "scenario:="+scenario, "view:=true", "view_address:=127.0.0.1:0")
	launch.await("the live page is at").await("ready for a goal")
	link := regexp.MustCompile(`page is at (\S+)`).FindStringSubmatch(launch.output())[1]
	g.start("rostopic", "echo", "/diagnostics").await("ready to drive")
	listens := func() bool {
		info := g.start("rostopic", "info", "/watched/cmd_vel_sent")
		info.expectStatus(0)
		return !strings.Contains(info.output(), "Subscribers: None")
	}
	stream, err := (&http.Client{Timeout: patience}).Get(link + "stream")
	g.must(err)
	lines := bufio.NewReader(stream.Body)
	await := func(text string) {
		for line := ""; !strings.Contains(line, text); {
			line, err = lines.ReadString('\n')
			g.must(err)
		}
	}
	await(`"hits"`)
	answer, err := http.Post(link+"order", "application/json", strings.NewReader(`{"do": "goal", "points": [[2, 0]]}`))
	g.must(err)
	g.must(answer.Body.Close())
	await(`"why":"reached`)
	g.eventually("a subscription", listens)
	g.must(stream.Body.Close())
	g.eventually("the subscription's end", func() bool { return !listens() })
}
