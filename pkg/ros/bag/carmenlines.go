package bag

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"modnav/pkg/geom"
)

// The lines of a CARMEN log that are read.
const (
	oldLaser        = "FLASER"
	newLaser        = "ROBOTLASER1"
	offsetParameter = "robot_frontlaser_offset"
)

const maxLogLine = 1 << 20

var (
	gzipMagic = []byte("\x1f\x8b")
	logWord   = regexp.MustCompile(`(?m)^[ \t]*(# CARMEN|(PARAM|SYNC|ODOM|[FR]LASER|R(OBOT|AW)LASER\d)[ \t])`)
)

// logText returns the text of a log from its start.
func logText(source io.ReaderAt) (io.Reader, error) {
	buffered := bufio.NewReader(io.NewSectionReader(source, 0, math.MaxInt64))
	var text io.Reader = buffered
	if head, _ := buffered.Peek(len(gzipMagic)); slices.Equal(head, gzipMagic) {
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		text = unpacked
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), nil
}

// isLog reports whether a file begins as a CARMEN log does.
func isLog(source io.ReaderAt) bool {
	text, err := logText(source)
	if err != nil {
		return false
	}
	head, _ := io.ReadAll(io.LimitReader(text, 1<<16)) // damage is reported when the log is read
	return !slices.Contains(head, 0) && logWord.Match(head)
}

// A logLine is a scan, or the parameter that gives laser.X.
type logLine struct {
	number          int
	kind            string
	ranges          []float32
	first, step     float64
	laser, odometry geom.Pose
	stamp           float64
}

// logLines lends each line of interest, with an error if it is damaged.
func logLines(source io.ReaderAt) iter.Seq2[*logLine, error] {
	return func(yield func(*logLine, error) bool) {
		var line logLine
		text, err := logText(source)
		if err != nil {
			yield(&line, err)
			return
		}
		lines := bufio.NewScanner(text)
		lines.Buffer(nil, maxLogLine)
		var words []string
		for lines.Scan() {
			line.number++
			words = slices.AppendSeq(words[:0], strings.FieldsSeq(lines.Text()))
			wanted, err := line.parse(words)
			if wanted && !yield(&line, err) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, io.ErrUnexpectedEOF) {
			yield(&line, errCutShort)
		} else if err != nil {
			yield(&line, fmt.Errorf("the rest cannot be read (%w)", err))
		}
	}
}

func (l *logLine) parse(words []string) (wanted bool, err error) {
	if len(words) == 0 {
		return false, nil
	}
	f := &fields{words: words[1:]}
	l.kind = words[0]
	switch {
	case l.kind == "PARAM" && len(words) > 1 && words[1] == offsetParameter:
		f.skip(1)
		l.kind, l.laser.X = offsetParameter, f.number()
		return true, f.err
	case l.kind == oldLaser:
		l.ranges = f.ranges(l.ranges[:0])
		l.first, l.step = -math.Pi/2, math.Pi/float64(len(l.ranges)&^1)
		l.laser, l.odometry = f.pose(), f.pose()
	case l.kind == newLaser:
		f.skip(1) // the laser's type
		l.first = f.number()
		f.skip(1) // the field of view
		l.step = f.number()
		f.skip(3) // the greatest range, the accuracy and the mode of remission
		l.ranges = f.ranges(l.ranges[:0])
		f.skip(f.count())
		l.laser, l.odometry = f.pose(), f.pose()
		f.skip(max(0, len(f.words)-3)) // speeds and safety margins, whose number has changed over the years
	default:
		return false, nil
	}
	l.stamp = f.number()
	switch {
	case f.err != nil:
		return true, f.err
	case len(f.words) != 2: // the host and the logger's time
		return true, errors.New("a scan is cut short, or has more ranges than it says")
	case len(l.ranges) < 2 || l.stamp < 0 || l.stamp > math.MaxInt32:
		return true, errors.New("a scan has no ranges, or a stamp that cannot be true")
	}
	return true, nil
}

// fields reads the words of a line in turn, and keeps the first error.
type fields struct {
	words []string
	err   error
}

func (f *fields) skip(count int) {
	if f.err == nil && count > len(f.words) {
		f.err = errors.New("it is cut short")
	}
	f.words = f.words[min(count, len(f.words)):]
}

func (f *fields) anyNumber() float64 {
	words := f.words
	f.skip(1)
	if f.err != nil {
		return 0
	}
	value, err := strconv.ParseFloat(words[0], 64)
	if err != nil {
		f.err = fmt.Errorf("%.20q is not a number", words[0])
	}
	return value
}

func (f *fields) number() float64 {
	const largest = 1e10
	value := f.anyNumber()
	if f.err == nil && !(math.Abs(value) < largest) {
		f.err = fmt.Errorf("it has %g for a pose, a count or a stamp", value)
	}
	return value
}

func (f *fields) count() int { return int(geom.Clamp(f.number(), 0, maxLogLine)) }

func (f *fields) pose() geom.Pose { return geom.Pose{X: f.number(), Y: f.number(), Yaw: f.number()} }

func (f *fields) ranges(ranges []float32) []float32 {
	for count := f.count(); count > 0 && f.err == nil; count-- {
		r := float32(f.anyNumber())
		if !geom.Finite(float64(r)) {
			r = 0
		}
		ranges = append(ranges, r)
	}
	return ranges
}
