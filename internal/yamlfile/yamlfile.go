// Package yamlfile reads the YAML files that people type, strictly and with messages that name the file, the
// line and the cause.
//
// A reader walks down from the root Value and asks each part for what it should be. The first fault is kept,
// and later questions give harmless answers, so that a reader is straight-line code that ends with Err.
// Byte-order marks, CRLF, quoted numbers, anchors and merge keys make no difference to the result.
package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Limits far above real use.
const (
	MaxBytes = 8 << 20
	// maxWritten bounds the parser's memory, which is some 200 bytes for each value. It does not bind a scenario, whose
	// obstacles may fill all the bytes.
	maxWritten = 1_000_000
	// maxValues bounds what anchors can multiply a small file into.
	maxValues = 4_000_000
)

// Error is a fault in a file.
type Error struct {
	File  string
	Line  int    // 0 if the fault has no one place
	Key   string // such as lidars[0].fov; empty for the whole file
	Cause string // continues a sentence that starts with the key
}

func (e *Error) Error() string {
	text := e.File
	if e.Line > 0 {
		text += ":" + strconv.Itoa(e.Line)
	}
	if e.Key != "" {
		return text + ": " + e.Key + " " + e.Cause
	}
	return text + ": " + e.Cause
}

type document struct {
	name   string
	err    error
	values int
}

// Read parses the file at path. Any fault, a missing file included, is reported by the result's Err.
func Read(path string) Value {
	data, err := readBounded(path)
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return Value{doc: &document{err: &Error{File: path, Cause: pathErr.Err.Error()}}}
	}
	return Parse(path, data)
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxBytes+1))
}

// Parse is Read for text that is already in memory. The name is used in messages.
func Parse(name string, data []byte) Value {
	root := Value{doc: &document{name: name}}
	if len(data) > MaxBytes {
		root.Fail("is larger than %d MiB; is it a YAML file?", MaxBytes>>20)
		return root
	}
	if separators(data) > maxWritten && !Scenario.mentionedIn(data) {
		root.Fail("has over %d values and lines; is it the right file?", maxWritten)
		return root
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			if !root.Present() {
				root.Fail("is empty")
			}
			return root
		case err != nil:
			root.doc.err = syntaxError(name, data, err)
			return root
		}
		switch content := root.child(next.Content[0], "", -1); {
		case content.Present() && root.Present():
			content.Fail("holds a second document; keep one to a file")
			return root
		case content.Present():
			root.node = content.node
		}
	}
}

// separators counts what can begin a value, without parsing.
func separators(data []byte) int {
	count := max(bytes.Count(data, []byte("\n")), bytes.Count(data, []byte("\r")))
	for _, sign := range [...]string{",", "[", "{", "- ", "? "} {
		count += bytes.Count(data, []byte(sign))
	}
	return count
}

var libraryMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// pasted is what comes along with text that is copied from a page.
var pasted = [...]struct {
	sign  *regexp.Regexp
	cause string
}{
	{regexp.MustCompile("(?m)^\ufeff?[ \t]*(```|~~~)"), "it has a Markdown code fence, as text copied from a page may; delete the lines of ``` or ~~~"},
	{regexp.MustCompile("\u00a0"), "it has a no-break space, as text copied from a web page may; type a plain one"},
}

func syntaxError(name string, data []byte, err error) *Error {
	for _, p := range pasted {
		if at := p.sign.FindIndex(data); at != nil {
			return &Error{File: name, Line: 1 + bytes.Count(data[:at[0]], []byte("\n")), Cause: "is not valid YAML: " + p.cause}
		}
	}
	parts := libraryMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // absent for a fault of encoding
	return &Error{File: name, Line: line, Cause: "is not valid YAML: " + parts[2] + " (check brackets, indent with spaces, save as UTF-8)"}
}
