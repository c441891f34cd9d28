package rosnode

import (
	"cmp"

	"modnav/internal/liveview"
	"modnav/internal/sitefile"
	"modnav/internal/stack"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/wire"
)

// View serves the live page.
const View = "view"

func (b *binder) startView(c *stack.Config) error {
	o := liveview.Options{
		Address:   liveview.DefaultAddress,
		NoSite:    "no site file was named at the start; start with site:=FILE, map:=FILE or a new save_map:=FILE",
		NoSaveMap: "no file was named for the map at the start; start with save_map:=FILE",
	}
	b.bind(bus.Parameter{Name: "view_address", Doc: "HOST:PORT for the live page. Off loopback it takes a token, which the log gives.", Value: &o.Address})
	b.file("save_map", "The YAML file that the page saves the map in. An existing one is kept, and the name numbered.", &o.SaveMap)
	if b.err != nil {
		return b.err
	}
	c.ROS1 = b.node.Distro() == wire.ROS1
	o.Site, o.SiteGoesWithMap = b.siteInUse, b.sitePath == ""
	if b.mapFile != "" {
		o.Site = cmp.Or(o.Site, sitefile.NameFor(b.mapFile))
	} else if c.Mapping {
		o.Site = cmp.Or(o.Site, liveview.SiteForNewMap(o.SaveMap))
	}
	server, err := liveview.Start(b.node, &c.Settings, o)
	if err != nil {
		return err
	}
	for _, link := range server.Links() {
		b.node.Log().Info("the live page is at " + link)
	}
	if o.Site != "" {
		b.node.Log().Info("places and zones that are drawn there go into " + o.Site)
	}
	return nil
}
