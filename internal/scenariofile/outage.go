package scenariofile

import (
	"fmt"
	"math"

	"modnav/hardware/sim"
	"modnav/internal/yamlfile"
)

const maxOutages = 100

func readOutages(v yamlfile.Value) (outages []sim.Outage) {
	for _, item := range v.List(maxOutages) {
		f := item.Fields("at", "until", "bearing", "width", "loss")
		at := f.Get("at").Float(0, maxTime)
		outages = append(outages, sim.Outage{
			At: at, Until: f.Get("until").FloatOr(0, at+0.001, maxTime), Bearing: f.Get("bearing").Yaw(),
			Width: f.Get("width").Float(0, 2*math.Pi+0.02), Loss: f.Get("loss").FloatOr(1, 0, 1),
		})
	}
	return outages
}

func outagesText(outages []sim.Outage) string {
	var items []string
	for _, o := range outages {
		items = append(items, fmt.Sprintf("{at: %s, bearing: %s, width: %s, loss: %s%s}",
			yamlfile.Number(o.At), yamlfile.Number(o.Bearing), yamlfile.Number(o.Width), yamlfile.Number(o.Loss), untilText(o.Until)))
	}
	return listText("", "outages", items)
}
