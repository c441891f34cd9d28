// Package liveview serves the live page of a robot, and carries out what its viewers ask.
//
// The page is GET /, what it shows streams from GET /stream as lines of JSON, and its orders are POST /order.
package liveview

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"modnav/internal/report"
	"modnav/nodes"
	"modnav/nodes/view"
	"modnav/pkg/ros/bus"
)

// DefaultAddress is on loopback.
const DefaultAddress = "localhost:8800"

// Limits far above real use.
const (
	mostViewers     = 16
	mostConnections = 128
	mostBytes       = 32 << 10 // of a request's header, and of its body
	patience        = 10 * time.Second
	// backlog is how many bytes may wait for a viewer. With more, one on a slow link would see the past.
	backlog = 32 << 10
)

// Options say where the page is served, and name the only files that it writes.
type Options struct {
	Address string // HOST:PORT
	// Site is the file that places and zones are drawn into, which need not exist yet. If it is empty, NoSite says how to name one.
	Site, NoSite string
	// SiteGoesWithMap says that it was found beside the map, and so is not that of a map that is loaded later.
	SiteGoesWithMap bool
	// SaveMap is the file that a growing map is saved in, or numbered after. If it is empty, NoSaveMap says how to name one.
	SaveMap, NoSaveMap string
}

// Server serves one robot's page until its node is shut down.
type Server struct {
	node     bus.Node
	settings nodes.Settings
	options  Options
	access   access
	page     []byte
	board    *board

	view     *view.View
	live     *report.Live
	mapLeft  atomic.Bool // another has been loaded, whose site file was not named
	ordering sync.Mutex  // held while files are written

	viewers atomic.Int32
	opened  chan struct{}
	open    func()
}

// Start runs the node view on n, and listens.
func Start(n bus.Node, settings *nodes.Settings, o Options) (*Server, error) {
	s := &Server{node: n, settings: *settings, options: o, board: newBoard(), opened: make(chan struct{})}
	s.open = sync.OnceFunc(func() { close(s.opened) })
	var err error
	if s.page, err = report.LivePage(settings.Robot.Name); err != nil {
		return nil, err
	}
	if err := s.showFirstSite(); err != nil {
		return nil, err
	}
	listener, err := s.listen()
	if err != nil {
		return nil, err
	}
	s.live = report.Follow(n, settings, s.board.post)
	s.view = view.Start(n, settings, s)
	web := &http.Server{
		Handler: s.routes(), MaxHeaderBytes: mostBytes, ReadTimeout: patience, WriteTimeout: patience, IdleTimeout: patience,
		ConnState: limitConnections(), ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
	go func() { _ = web.Serve(listener) }() // until it is closed
	n.OnShutdown(func() { _ = web.Close() })
	return s, nil
}

func (s *Server) listen() (net.Listener, error) {
	host, _, err := net.SplitHostPort(s.options.Address)
	if err != nil {
		return nil, fmt.Errorf("the page's address is %.60q; give HOST:PORT, such as %s", s.options.Address, DefaultAddress)
	}
	listener, err := net.Listen("tcp", s.options.Address)
	if err != nil {
		return nil, fmt.Errorf("the page cannot be served: %w; give another address", err)
	}
	s.access = accessTo(listener.Addr().(*net.TCPAddr).AddrPort(), host)
	return listener, nil
}

// Links lists the addresses at which the page opens, each with the token if it needs one.
func (s *Server) Links() []string { return s.access.links() }

// Opened is closed when the first viewer arrives.
func (s *Server) Opened() <-chan struct{} { return s.opened }

// Frame implements view.Page.
func (s *Server) Frame() {
	s.live.Frame()
	s.board.ring()
}

func limitConnections() func(net.Conn, http.ConnState) {
	var open atomic.Int32
	return func(c net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			_ = c.(*net.TCPConn).SetWriteBuffer(backlog) // fails only if it is closed already
			if open.Add(1) > mostConnections {
				_ = c.Close()
			}
		case http.StateClosed:
			open.Add(-1)
		}
	}
}

func (s *Server) routes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(s.page) })
	routes.HandleFunc("GET /stream", s.serveStream)
	routes.HandleFunc("POST /order", s.serveOrder)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Content-Security-Policy", "frame-ancestors 'none'") // the page carries the rest
		if refusal := s.access.refusal(r); refusal != "" {
			http.Error(w, refusal, http.StatusForbidden)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

func (s *Server) serveStream(w http.ResponseWriter, r *http.Request) {
	defer s.viewers.Add(-1)
	if s.viewers.Add(1) > mostViewers {
		http.Error(w, fmt.Sprintf("%d others are watching, which is the limit", mostViewers), http.StatusServiceUnavailable)
		return
	}
	next := s.board.rung() // what is there may be from before a pause
	s.node.Post(s.view.Arrive)
	defer s.node.Post(s.view.Leave)
	s.open()
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("Transfer-Encoding", "identity") // or the framing of each chunk would be a packet of its own
	out := http.NewResponseController(w)
	var lines []byte
	for seen := uint64(0); out.Flush() == nil; {
		select {
		case <-r.Context().Done():
			return
		case <-next:
		}
		next = s.board.rung()
		lines, seen = s.board.appendSince(lines[:0], seen)
		for piece := range slices.Chunk(lines, backlog) {
			// A failure of either shows in the next Flush.
			_ = out.SetWriteDeadline(time.Now().Add(patience))
			_, _ = w.Write(piece)
		}
	}
}

// onNode runs work as one of the node's handlers, unless that would be so late as to surprise whoever asked.
func (s *Server) onNode(ctx context.Context, work func() error) error {
	const longest = 2 * time.Second
	ctx, stop := context.WithTimeout(ctx, longest)
	defer stop()
	var taken atomic.Bool
	done := make(chan error, 1)
	s.node.Post(func() {
		if !taken.Swap(true) {
			done <- work()
		}
	})
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		if taken.Swap(true) {
			return <-done
		}
		return errors.New("the robot did not answer, so nothing was done")
	}
}
