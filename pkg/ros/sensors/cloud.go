package sensors

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"runtime"
	"slices"

	"modnav/msgs"
	"modnav/pkg/perception/scan"
)

// A field is one number of each point of a cloud.
type field struct {
	offset  int
	kind    uint8 // 0 if the cloud has no such field
	swapped bool
}

var fieldSizes = map[uint8]uint64{msgs.PointUint32: 4, msgs.PointFloat32: 4, msgs.PointFloat64: 8}

func (f field) in(point []byte) float64 {
	if f.kind == msgs.PointFloat64 {
		raw := binary.LittleEndian.Uint64(point[f.offset:])
		if f.swapped {
			raw = bits.ReverseBytes64(raw)
		}
		return math.Float64frombits(raw)
	}
	raw := binary.LittleEndian.Uint32(point[f.offset:])
	if f.swapped {
		raw = bits.ReverseBytes32(raw)
	}
	if f.kind == msgs.PointUint32 {
		return float64(raw)
	}
	return float64(math.Float32frombits(raw))
}

// A layout says where a cloud keeps its numbers.
type layout struct {
	*msgs.PointCloud2
	x, y, z, time field
	packed        bool    // x, y and z are little-endian float32s in a row, as nearly always
	tick          float64 // the unit of time, in seconds
}

func layoutOf(m *msgs.PointCloud2) (l layout, err error) {
	l.PointCloud2 = m
	if err := checkSize("cloud", m.Width, m.Height, m.PointStep, m.RowStep, len(m.Data)); err != nil {
		return l, err
	}
	l.x, l.y, l.z = l.find("x"), l.find("y"), l.find("z")
	if min(l.x.kind, l.y.kind, l.z.kind) < msgs.PointFloat32 {
		return l, fmt.Errorf("sends a malformed cloud: it needs float32 or float64 fields x, y and z within each point's %d bytes", m.PointStep)
	}
	l.packed = l.x == field{offset: l.x.offset, kind: msgs.PointFloat32} &&
		l.y == field{offset: l.x.offset + 4, kind: msgs.PointFloat32} && l.z == field{offset: l.x.offset + 8, kind: msgs.PointFloat32}
	l.time = l.find("t", "time", "timestamp", "offset_time", "time_stamp")
	return l, nil
}

func (l *layout) find(names ...string) field {
	for _, f := range l.Fields {
		if size := fieldSizes[f.Datatype]; size > 0 && slices.Contains(names, f.Name) && uint64(f.Offset)+size <= uint64(l.PointStep) {
			return field{offset: int(f.Offset), kind: f.Datatype, swapped: l.IsBigendian}
		}
	}
	return field{}
}

func (l *layout) row(i int) []byte {
	return l.Data[i*int(l.RowStep):][:int(l.Width)*int(l.PointStep)]
}

// times returns when the first and the last point were taken, in seconds from any moment. They are equal if the cloud
// gives no times that can be true. Drivers count in seconds or in nanoseconds, and only the span tells which.
func (l *layout) times(period float64) (first, last float64) {
	const samples = 251 // a prime, so as not to keep step with the rows
	if l.time.kind == 0 {
		return 0, 0
	}
	first, last = math.Inf(1), math.Inf(-1)
	width, count := int(l.Width), int(l.Width*l.Height)
	for k := range samples + 1 {
		i := k * (count - 1) / samples
		point := l.row(i / width)[i%width*int(l.PointStep):]
		// A point with no return may have a time of 0, which among absolute times would be ages ago.
		if t := l.time.in(point); t != 0 && !math.IsNaN(t) {
			first, last = min(first, t), max(last, t)
		}
	}
	l.tick = 1
	if last-first > 1e3 {
		l.tick = 1e-9
	}
	first, last = first*l.tick, last*l.tick
	if !(last > first && last-first <= 1.5*period) {
		return 0, 0
	}
	return first, last
}

// A skew is the velocity of a sensor in the base frame, through a sweep that lasts from half before middle to half after.
type skew struct {
	middle           float64
	half, x, y, turn float32
}

// read appends the returns, as they would have been seen in the middle of the sweep. Of those that follow each other
// along a ring in nearly the same direction it keeps the nearest.
func (l *layout) read(points []scan.Point, a *axes, moved skew) []scan.Point {
	const firings = 64 // that are read together, so that they stay in the cache
	step := int(l.PointStep)
	rows, length := int(l.Height), int(l.Width)*step
	if int(l.RowStep) == length {
		rows, length = 1, rows*length
	}
	for i := range rows {
		row := l.Data[i*int(l.RowStep):][:length]
		stride := l.stride(row)
		for block := range slices.Chunk(row, firings*stride) {
			if stride > step {
				prefetch(block)
			}
			for ring := 0; ring < min(stride, len(block)); ring += step {
				for nearest, rest := l.nextPatch(block[ring:], stride); nearest != nil; nearest, rest = l.nextPatch(rest, stride) {
					p := a.turn(l.position(nearest))
					if moved.half > 0 {
						p = moved.undo(p, l.time.in(nearest)*l.tick)
					}
					points = append(points, p)
				}
			}
		}
	}
	return points
}

// prefetch reads through a block in order, which brings it into the cache much faster than reading it ring by ring does.
func prefetch(block []byte) {
	const cacheLine = 64
	var sum byte
	for i := 0; i < len(block); i += cacheLine {
		sum += block[i]
	}
	runtime.KeepAlive(sum)
}

func (s *skew) undo(p scan.Point, time float64) scan.Point {
	if since := float32(time - s.middle); since*since <= 2*s.half*s.half {
		p.X, p.Y = p.X+since*(s.x-s.turn*p.Y), p.Y+since*(s.y+s.turn*p.X)
	}
	return p
}

// stride returns the bytes from a point to the next on its ring: one point, unless the driver gives the rings in turn.
// It is the one at which the returns in the middle of the row make the fewest patches.
func (l *layout) stride(row []byte) int {
	const firings = 64
	step := int(l.PointStep)
	row = row[len(row)/step/2*step:]
	best, fewest := step, firings
	for _, rings := range [...]int{1, 16, 32, 64, 128} {
		stride, patches := rings*step, 0
		if len(row) < firings*stride {
			break
		}
		for nearest, rest := l.nextPatch(row[:firings*stride], stride); nearest != nil; nearest, rest = l.nextPatch(rest, stride) {
			patches++
		}
		if patches > 0 && patches < fewest {
			best, fewest = stride, patches
		}
	}
	return best
}

// nextPatch takes the returns from the start of a ring that lie within patchAngle of the first, and gives the nearest.
func (l *layout) nextPatch(row []byte, stride int) (nearest, rest []byte) {
	var firstX, firstY, firstZ, bound float32
	best, at := uint64(math.MaxUint64), 0
	for ; at < len(row); at += stride {
		var x, y, z float32
		if l.packed { // position is too long to be inlined
			xyz := row[at+l.x.offset:][:12]
			x, y, z = float32At(xyz, 0), float32At(xyz, 4), float32At(xyz, 8)
		} else {
			x, y, z = l.position(row[at:])
		}
		if !isReturn(x, y, z) {
			continue
		}
		square := x*x + y*y + z*z
		if bound == 0 {
			firstX = x
			firstY = y
			firstZ = z
			bound = square * (1 - patchAngle*patchAngle)
		} else if dot := x*firstX + y*firstY + z*firstZ; dot < 0 || dot*dot < bound*square {
			break
		}
		best = min(best, uint64(math.Float32bits(square))<<32|uint64(at))
	}
	if bound == 0 {
		return nil, nil
	}
	return row[uint32(best):], row[min(at, len(row)):]
}

func (l *layout) position(point []byte) (x, y, z float32) {
	if l.packed {
		xyz := point[l.x.offset:][:12]
		return float32At(xyz, 0), float32At(xyz, 4), float32At(xyz, 8)
	}
	return float32(l.x.in(point)), float32(l.y.in(point)), float32(l.z.in(point))
}

func float32At(data []byte, at int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(data[at : at+4]))
}
