package liveview

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
)

// access decides who is served. On loopback, that is whoever can reach it, but no other site's page in their browser.
// Anywhere else it takes a token as well.
type access struct {
	bound netip.AddrPort
	named string // the host as the user wrote it
	own   string // this machine's name
	token string // empty on loopback
}

func accessTo(bound netip.AddrPort, named string) access {
	own, _ := os.Hostname() // without one, its addresses still serve
	a := access{bound: bound, named: strings.ToLower(named), own: strings.ToLower(own)}
	if !bound.Addr().IsLoopback() {
		a.token = rand.Text()
	}
	return a
}

// links lists the addresses at which the page opens.
func (a access) links() (all []string) {
	hosts := []string{a.named}
	if a.bound.Addr().Unmap().IsUnspecified() {
		hosts = addresses()
	}
	for _, host := range hosts {
		link := url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(int(a.bound.Port()))), Path: "/"}
		if a.token != "" {
			link.RawQuery = "token=" + a.token
		}
		all = append(all, link.String())
	}
	return all
}

// addresses lists this machine's, as others would reach it.
func addresses() (all []string) {
	assigned, _ := net.InterfaceAddrs() // localhost is left
	for _, address := range assigned {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			all = append(all, network.IP.String())
		}
	}
	return append(all, "localhost")
}

// refusal says why a request is not served, and is empty if it is.
func (a access) refusal(r *http.Request) string {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	opensPage := r.Method == http.MethodGet && r.URL.Path == "/" // as a link in any other page may
	switch {
	case !a.knows(r.Host):
		return "this is not one of the robot's names; open the link that modnav printed"
	case origin != "" && origin != "http://"+r.Host, !opensPage && !slices.Contains([]string{"", "none", "same-origin"}, site):
		return "only the robot's own page may ask this"
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(a.token)) == 0 && a.token != "":
		return "the link's token is missing or out of date; open the link that modnav printed at its latest start"
	}
	return ""
}

// knows reports whether a Host header names this machine. Another site can point a name of its own here, and would then
// pass for the page's own origin. The port is free, since a tunnel changes it.
func (a access) knows(header string) bool {
	host := strings.ToLower((&url.URL{Host: header}).Hostname())
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || a.token != ""
	}
	first, _, _ := strings.Cut(host, ".")
	own, _, _ := strings.Cut(a.own, ".")
	return host != "" && (host == "localhost" || host == a.named || a.token != "" && first == own)
}
