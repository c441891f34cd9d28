package yamlfile

import (
	"strconv"
	"strings"

	"modnav/pkg/geom"
)

// Number writes x so that it reads back exactly, and with no exponent, which YAML 1.1 readers take for text.
func Number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// Numbers writes a list on one line.
func Numbers(values ...float64) string { return list(values, Number) }

// Points writes a list of [x, y] on one line.
func Points(points []geom.Vec) string {
	return list(points, func(p geom.Vec) string { return Numbers(p.X, p.Y) })
}

// Pose writes [x, y, yaw].
func Pose(p geom.Pose) string { return Numbers(p.X, p.Y, p.Yaw) }

func list[T any](items []T, write func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
