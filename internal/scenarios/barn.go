package scenarios

import (
	"encoding/binary"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"modnav/hardware/sim"
	"modnav/internal/scenariofile"
	"modnav/pkg/geom"
)

const (
	barnEnding    = ".world"
	mostBARNBytes = 16 << 20 // the challenge's files are under 1 MiB
	barnCell      = 0.15
)

// The challenge's task, from its run.py.
var (
	barnStart = geom.Pose{X: -2.25, Y: 3, Yaw: 1.57}
	barnGoal  = sim.Goal{Pose: geom.Pose{X: -2.25, Y: 13}, Tolerance: 1}
	// barnPathOrigin is where cell (0, 0) of a reference path lies.
	barnPathOrigin = at(-4.575, 5.075)
)

// barnWorld is as much of SDF as the challenge's static worlds use.
type barnWorld struct {
	XMLName xml.Name `xml:"sdf"`
	Models  []struct {
		Name   string     `xml:"name,attr"`
		Pose   string     `xml:"pose"`
		Plugin []struct{} `xml:"plugin"`
		Plane  []struct{} `xml:"link>collision>geometry>plane"`
		Radius []float64  `xml:"link>collision>geometry>cylinder>radius"`
	} `xml:"world>model"`
}

func barnNumber(path string) (number int, ok bool) {
	_, err := fmt.Sscanf(filepath.Base(path), "world_%d"+barnEnding, &number)
	return number, err == nil
}

// barnName pads the world's number, so that names sort.
func barnName(path string) string {
	if number, ok := barnNumber(path); ok {
		return fmt.Sprintf("world-%03d", number)
	}
	return scenariofile.NameOf(path)
}

// readBARN reads a static world of the BARN Challenge and, if it lies beside it as in the challenge's repository, its
// reference path.
func readBARN(s *sim.Scenario, path string) (err error) {
	s.Start = barnStart
	s.Goal = barnGoal
	s.TimeLimit = 100
	if s.Obstacles, err = readCylinders(path); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	number, ok := barnNumber(path)
	if !ok {
		return nil
	}
	reference := filepath.Join(filepath.Dir(path), "path_files", fmt.Sprintf("path_%d.npy", number))
	if s.ReferenceLength, err = readReference(reference); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is missing: the score needs the challenge's path_files folder beside its worlds", reference)
	} else if err != nil {
		return fmt.Errorf("%s: %w", reference, err)
	}
	return nil
}

func readCylinders(path string) (cylinders []sim.Obstacle, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	var world barnWorld
	if err := xml.NewDecoder(io.LimitReader(file, mostBARNBytes)).Decode(&world); err != nil {
		return nil, fmt.Errorf("not a Gazebo world of at most %d MiB: %w", mostBARNBytes>>20, err)
	}
	for _, model := range world.Models {
		if len(model.Plane) == 1 && len(model.Radius) == 0 {
			continue
		}
		var centre geom.Vec
		_, err := fmt.Sscan(model.Pose, &centre.X, &centre.Y)
		if err != nil || len(model.Plugin) > 0 || len(model.Radius) != 1 || !(model.Radius[0] > 0 && model.Radius[0]+centre.Len() < 1000) {
			return nil, fmt.Errorf("the model %q is not a cylinder that stands still: only the challenge's static worlds can be read", model.Name)
		}
		cylinders = append(cylinders, sim.Circle(centre, model.Radius[0]))
	}
	if len(cylinders) == 0 {
		return nil, errors.New("holds no cylinder, so it is not one of the challenge's static worlds")
	}
	return cylinders, nil
}

// pairsHeader matches the start of the one kind of NumPy file that the challenge's paths are. The npyio library would
// read any kind, but panics on a damaged one.
var pairsHeader = regexp.MustCompile(`(?s)^.NUMPY.{2,6}\{'descr': '<i8', 'fortran_order': False, 'shape': \((\d+)L?, 2L?\), \} *\n`)

func readReference(path string) (length float64, err error) {
	const pairBytes = 16
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, mostBARNBytes))
	if err != nil {
		return 0, err
	}
	header := pairsHeader.FindSubmatch(data)
	if header == nil {
		return 0, errors.New("not a NumPy array of pairs of 64-bit integers")
	}
	data = data[len(header[0]):]
	if len(data)%pairBytes != 0 || strconv.Itoa(len(data)/pairBytes) != string(header[1]) {
		return 0, fmt.Errorf("does not hold the %.20s pairs that its header claims", header[1])
	}
	number := func(b []byte) float64 { return float64(int64(binary.LittleEndian.Uint64(b))) }
	points := []geom.Vec{barnStart.Position()}
	for pair := range slices.Chunk(data, pairBytes) {
		points = append(points, at(number(pair), number(pair[pairBytes/2:])).Scale(barnCell).Add(barnPathOrigin))
	}
	return tidy(geom.PathLength(append(points, barnGoal.Position()))), nil
}
