package liveview

import (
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
	line    []byte // which is never changed
}

func newBoard() *board { return &board{next: make(chan struct{})} }

// post replaces a part. It goes out as a line of JSON, {"name": value}.
func (b *board) post(name string, value any) {
	line, err := json.Marshal(map[string]any{name: value})
	if err != nil {
		panic(err) // a fault in the Go type, since numbers are written by one that takes NaN
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.version++
	b.parts = slices.DeleteFunc(b.parts, func(p part) bool { return p.name == name })
	b.parts = append(b.parts, part{name, b.version, append(line, '\n')})
}

// ring wakes the viewers.
func (b *board) ring() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	close(b.next)
	b.next = make(chan struct{})
}

// since returns the lines that are newer than a version, the present version, and what is closed at the next ring.
func (b *board) since(seen uint64) (lines [][]byte, version uint64, next <-chan struct{}) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, p := range b.parts {
		if p.version > seen {
			lines = append(lines, p.line)
		}
	}
	return lines, b.version, b.next
}
