package runner

import (
	"context"
	"log/slog"
	"math"
	"time"
)

// A virtualLog gives each record the session's time, as t, in place of the wall's. It drops what the nodes say about
// being shut down when the run is over.
type virtualLog struct {
	slog.Handler
	session *Session
}

func (l virtualLog) Handle(ctx context.Context, r slog.Record) error {
	if l.session.over {
		return nil
	}
	r.Time = time.Time{}
	r.AddAttrs(slog.Float64("t", math.Round(l.session.Bus.Now()*1000)/1000))
	return l.Handler.Handle(ctx, r)
}

func (l virtualLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return virtualLog{l.Handler.WithAttrs(attrs), l.session}
}
