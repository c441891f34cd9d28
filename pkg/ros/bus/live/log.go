package live

import (
	"context"
	"log/slog"
	"strings"
)

// logHandler makes each record one line of text, since that is all that ROS's logs hold.
type logHandler struct {
	link       Link
	attributes string
}

func (h *logHandler) Enabled(_ context.Context, level slog.Level) bool { return h.link.Logs(level) }

func (h *logHandler) Handle(_ context.Context, r slog.Record) error {
	words := []string{r.Message + h.attributes}
	for a := range r.Attrs {
		words = append(words, a.String())
	}
	h.link.Log(r.Level, strings.Join(words, " "))
	return nil
}

func (h *logHandler) WithAttrs(attributes []slog.Attr) slog.Handler {
	with := *h
	for _, a := range attributes {
		with.attributes += " " + a.String()
	}
	return &with
}

func (h *logHandler) WithGroup(string) slog.Handler { return h }
