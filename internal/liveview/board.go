package liveview

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"
)

// A board holds the latest of each part of the page. The node posts to it and never waits for a viewer, and a viewer who
// is slow misses versions and gets the latest.
type board struct {
	mutex   sync.Mutex
	parts   []part // from the oldest
	version uint64
	next    chan struct{} // closed at the next ring
}

type part struct {
	name    string
	version uint64
	line    *bytes.Buffer
}

func newBoard() *board { return &board{next: make(chan struct{})} }

// post replaces a part. It goes out as a line of JSON, {"name": value}.
func (b *board) post(name string, value any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	line := &bytes.Buffer{}
	if i := slices.IndexFunc(b.parts, func(p part) bool { return p.name == name }); i >= 0 {
		line = b.parts[i].line
		b.parts = slices.Delete(b.parts, i, i+1)
	}
	line.Reset()
	if err := json.NewEncoder(line).Encode(map[string]any{name: value}); err != nil {
		panic(err) // a fault in the Go type, since numbers are written by one that takes NaN
	}
	b.version++
	b.parts = append(b.parts, part{name, b.version, line})
}

// ring wakes the viewers.
func (b *board) ring() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	close(b.next)
	b.next = make(chan struct{})
}

// rung returns what is closed at the next ring.
func (b *board) rung() <-chan struct{} {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.next
}

// appendSince appends the lines that are newer than a version, and returns the present one.
func (b *board) appendSince(lines []byte, seen uint64) (_ []byte, version uint64) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, p := range b.parts {
		if p.version > seen {
			lines = append(lines, p.line.Bytes()...)
		}
	}
	return lines, b.version
}
