package inproc

import (
	"strings"
	"testing"
)

func TestATurnComesBetweenEarlierAndLaterTimers(t *testing.T) {
	var order strings.Builder
	b := New(1, nil)
	n := b.Node("node")
	n.Every(1, func() {
		order.WriteString("early ")
		n.AfterWork(1, func() { order.WriteString("late ") })
	})
	await := b.Turn()
	for range 3 {
		await(1)
		order.WriteString("turn ")
	}
	if got, want := order.String(), "early turn early turn late early turn "; got != want || b.Now() != 3 {
		t.Errorf("got %q at %g s; want %q at 3 s", got, b.Now(), want)
	}
}
