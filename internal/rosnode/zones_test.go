package rosnode

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/paramfile"
	"modnav/internal/zoning"
	"modnav/pkg/planning/zone"
)

// stockFilters has the layout of Nav2's own parameter file.
var stockFilters = nav2(localCostmap, "filters: [keepout_filter], "+stockKeepOut) +
	nav2(globalCostmap, "filters: [keepout_filter, speed_filter], "+stockKeepOut+`,
  speed_filter: {plugin: 'nav2_costmap_2d::SpeedFilter', enabled: SPEED_ZONE_ENABLED, filter_info_topic: speed_info}`) +
	nav2("keepout_masks", "topic_name: keepout_filter_mask") +
	nav2("keepout_infos", "type: 0, filter_info_topic: /lab/keepout_info, mask_topic: keepout_filter_mask, base: 0.0, multiplier: 1.0") +
	nav2("speed_masks", "topic_name: speed_filter_mask") +
	nav2("speed_infos", "type: 2, filter_info_topic: speed_info, mask_topic: speed_filter_mask, base: 0.1, multiplier: 0.01")

const stockKeepOut = "keepout_filter: {plugin: 'nav2_costmap_2d::KeepoutFilter', enabled: KEEPOUT_ZONE_ENABLED, filter_info_topic: keepout_info}"

// sourcesOf returns what the planner would serve, in a folder with a mask, a map and the map's site file.
func sourcesOf(t *testing.T, file, arguments string) (zoning.Sources, error) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"p.yaml":        file + "/**: {ros__parameters: {robot: jackal}}",
		"mask.yaml":     "{image: mask.pgm, resolution: 1, origin: [0, 0, 0], mode: raw}",
		"trinary.yaml":  "{image: mask.pgm, resolution: 1, origin: [0, 0, 0]}",
		"mask.pgm":      "P2 2 1 255 100 40",
		"lab.yaml":      "{image: lab.pgm, resolution: 1, origin: [0, 0, 0]}",
		"lab.pgm":       "P2 2 1 255 254 254",
		"lab.site.yaml": "keep_out: {stairs: [[0, 0], [1, 0], [1, 1]]}",
		"run.yaml":      "{robot: jackal, map: lab.yaml, start: [1.5, 0.5, 0], goal: [1, 0.5], goal_tolerance: 0.3, time_limit: 9}",
		"far.yaml":      "places: {door: [5, 5]}",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	overrides, _, err := paramfile.Read(strings.Fields("--params-file p.yaml " + arguments))
	require.NoError(t, err)
	p := &process{}
	require.NoError(t, p.connect(&offline{overrides: overrides, namespace: "/lab"}, []string{"planner"}))
	b := &binder{node: p.nodes[0], scenarios: p.scenarios}
	b.inherited, b.err = inherit(overrides, "/lab/planner")
	c := b.settings()
	require.True(t, b.err != nil || c.Zoned == c.Zones.Any())
	return c.Zones, b.err
}

func TestNav2sFiltersAreFollowedToTheirMasks(t *testing.T) {
	on := strings.NewReplacer("KEEPOUT_ZONE_ENABLED", "true", "SPEED_ZONE_ENABLED", "true").Replace(stockFilters)
	absolute := zone.Rule{Kind: zone.AbsoluteSpeed, Base: 0.1, Multiplier: 0.01}
	type source struct {
		rule zone.Rule
		from string
	}
	keepOut := zone.Rule{Multiplier: 1}
	for name, c := range map[string]struct {
		file, arguments string
		want            []source
	}{
		"left to the launch file": {stockFilters, "", nil},
		"with a mask given":       {stockFilters, "-p speed_mask:=mask.yaml", []source{{absolute, "file"}}},
		"with a mask in the file": {strings.Replace(stockFilters, "topic_name: k", "yaml_filename: mask.yaml, topic_name: k", 1), "", []source{{keepOut, "file"}}},
		"on, with no files":       {on, "", []source{{keepOut, "keepout_filter_mask"}, {absolute, "speed_filter_mask"}}},
		"on, but switched off":    {on, "-p use_keepout_zones:=false", []source{{absolute, "speed_filter_mask"}}},
		"on, with no servers":     {on[:strings.Index(on, "keepout_masks")], "", []source{{zone.Rule{}, "keepout_info"}, {zone.StockSpeedRule, "speed_info"}}},
		"with no file of Nav2's":  {"", "-p speed_mask:=mask.yaml -p filter_info_topics:=[info]", []source{{zone.StockSpeedRule, "file"}, {zone.Rule{}, "info"}}},
	} {
		sources, err := sourcesOf(t, c.file, c.arguments)
		require.NoError(t, err, name)
		var got []source
		for _, f := range sources.Filters {
			switch {
			case f.Map != nil:
				got = append(got, source{f.Rule, "file"})
			case f.MaskTopic != "":
				got = append(got, source{f.Rule, f.MaskTopic})
			default:
				got = append(got, source{f.Rule, f.InfoTopic})
			}
		}
		require.Equal(t, c.want, got, name)
	}
}

func TestTheSiteFileBesideTheMapIsObeyed(t *testing.T) {
	sources, err := sourcesOf(t, "", "-p map:=lab.yaml")
	require.NoError(t, err)
	require.Len(t, sources.Areas, 1)
}

func TestZonesThatCannotBeHonouredStopTheStart(t *testing.T) {
	for arguments, want := range map[string]string{
		"-p keepout_mask:=absent.yaml":       "absent.yaml: no such file",
		"-p speed_mask:=trinary.yaml":        "set mode to scale or raw",
		"-p use_keepout_zones:=true":         "give keepout_mask",
		"-p map:=lab.yaml -p site:=far.yaml": "far.yaml:1: places.door is off the map",
	} {
		_, err := sourcesOf(t, "", arguments)
		require.ErrorContains(t, err, want)
	}
	_, err := sourcesOf(t, strings.Replace(stockFilters, "type: 2", "type: 0", 1), "")
	require.ErrorContains(t, err, "p.yaml:7: speed_infos.type is 0, which does not suit its filter")
	_, err = setUp(t, "driver", "/**: {ros__parameters: {robot: jackal, method: mnn, filter_info_topics: [info]}}")
	require.ErrorContains(t, err, "zones are obeyed only by the method full")
}

func TestAScenariosMapBringsItsSite(t *testing.T) {
	for arguments, zones := range map[string]int{"": 1, "-p localization:=external": 1, "-p localization:=slam": 0} {
		sources, err := sourcesOf(t, "", "-p scenario:=run.yaml "+arguments)
		require.NoError(t, err)
		require.Len(t, sources.Areas, zones, arguments)
	}
	_, err := sourcesOf(t, "", "-p scenario:=run.yaml -p site:=far.yaml")
	require.ErrorContains(t, err, "is off the map")
}
