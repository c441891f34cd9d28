package mapfile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/image/bmp"

	"modnav/internal/testkit"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	free, unknown, occupied = grid.Free, grid.Unknown, grid.Occupied

	placed = "resolution: 0.1\norigin: [0, 0, 0]\n"
	// Its top row is black, grey and white, and its bottom row is white, white and black.
	sixPixels = "P5\n3 2\n255\n\x00\xcd\xfe\xfe\xfe\x00"
)

var sixCells = []grid.Occupancy{free, free, occupied, occupied, unknown, free}

func load(t *testing.T, keys, picture string) (*grid.Map, error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "rez de chaussée")
	testkit.Write(t, dir, "plan été.img", picture)
	return Load(testkit.Write(t, dir, "m.yaml", "image: plan été.img\n"+keys))
}

func encoded(t testing.TB, encode func(io.Writer, image.Image) error, to draw.Image) string {
	t.Helper()
	six, err := decode([]byte(sixPixels))
	require.NoError(t, err)
	draw.Draw(to, to.Bounds(), six, image.Point{}, draw.Src)
	var file bytes.Buffer
	require.NoError(t, encode(&file, to))
	return file.String()
}

func sixInEveryFormat(t testing.TB) map[string]string {
	size := image.Rect(0, 0, 3, 2)
	return map[string]string{
		"binary PGM":       sixPixels,
		"with a comment":   "P5\n# CREATOR: map_saver.cpp 0.100 m/pix\n3 2\n255\n" + sixPixels[11:],
		"Windows header":   "P5\r\n3 2\r\n255\r\n" + sixPixels[11:],
		"16-bit PGM":       "P5 3 2 65535\n\x00\x00\xcd\xcd\xfe\xfe\xfe\xfe\xfe\xfe\x00\x00",
		"ASCII PGM":        "P2\r\n3 2 # size\r\n255\r\n0 205 254\r\n254 254 0",
		"PGM of 5 shades":  "P2 3 2 4 0 3 4 4 4 0\n",
		"colour PGM":       "P6 3 2 255\n\x00\x00\x00\xcd\xcd\xcd" + strings.Repeat("\xfe", 9) + "\x50\x00\x00",
		"deep colour PGM":  "P6 3 2 65535\r\n" + strings.Repeat("\x00", 6) + strings.Repeat("\xcd", 6) + strings.Repeat("\xfe", 18) + strings.Repeat("\x00", 6),
		"ASCII colour PGM": "P3 3 2 255 0 0 0 200 205 210 254 254 254 255 255 240 254 254 254 0 0 90",
		"grey PNG":         encoded(t, png.Encode, image.NewGray(size)),
		"16-bit PNG":       encoded(t, png.Encode, image.NewGray16(size)),
		"colour PNG":       encoded(t, png.Encode, image.NewNRGBA(size)),
		"palette PNG":      encoded(t, png.Encode, image.NewPaletted(size, color.Palette{color.Gray{254}, color.Black, color.Gray{205}})),
		"grey BMP":         encoded(t, bmp.Encode, image.NewGray(size)),
		"colour BMP":       encoded(t, bmp.Encode, image.NewRGBA(size)),
	}
}

func TestEveryImageFormatGivesTheSameMap(t *testing.T) {
	for name, picture := range sixInEveryFormat(t) {
		m, err := load(t, placed, picture)
		require.NoError(t, err, name)
		require.Equal(t, &grid.Map{Width: 3, Height: 2, Resolution: 0.1, Cells: sixCells}, m, name)
	}
}

func TestFieldReport10UnexploredGreyStaysUnknown(t *testing.T) {
	for _, keys := range []string{"free_thresh: 0.25", "free_thresh: 0.25\nmode: trinary", "free_thresh: 0.6", "free_thresh: 0.25\nmode: scale"} {
		m, err := load(t, placed+keys, "P2 3 1 255 0 205 254")
		require.NoError(t, err)
		require.Equal(t, []grid.Occupancy{occupied, unknown, free}, m.Cells, keys)
	}
}

func TestFieldReport11TheOriginsYawTurnsTheMap(t *testing.T) {
	m, err := load(t, "resolution: 1\norigin: [10, 20, 1]", sixPixels)
	require.NoError(t, err)
	at := func(x, y float64) grid.Occupancy {
		return m.At(m.Cell(geom.Vec{X: 10 + x*math.Cos(1) - y*math.Sin(1), Y: 20 + x*math.Sin(1) + y*math.Cos(1)}))
	}
	require.Equal(t, []grid.Occupancy{free, occupied, occupied, free}, []grid.Occupancy{at(0.5, 0.5), at(2.5, 0.5), at(0.5, 1.5), at(2.5, 1.5)})
	require.False(t, m.Contains(m.Cell(geom.Vec{X: 11.5, Y: 20.5})), "where a free cell would be, were the map not turned")
}

func TestModesAndNegation(t *testing.T) {
	for keys, want := range map[string][]grid.Occupancy{
		"negate: 0":    {occupied, occupied, unknown, free},
		"negate: true": {free, free, unknown, occupied},
		"mode: scale\nfree_thresh: 0.1\noccupied_thresh: 0.9": {occupied, 93, 50, free},
		"mode: raw": {free, 40, unknown, unknown},
	} {
		m, err := load(t, placed+keys, "P2 4 1 255 0 40 128 255")
		require.NoError(t, err)
		require.Equal(t, want, m.Cells, keys)
	}
}

func TestATransparentPixelIsUnknown(t *testing.T) {
	picture := &image.NRGBA{Pix: []uint8{255, 255, 255, 255, 255, 255, 255, 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, picture))
	m, err := load(t, placed, file.String())
	require.NoError(t, err)
	require.Equal(t, []grid.Occupancy{free, unknown}, m.Cells)
}

func TestASavedMapLoadsAsItWas(t *testing.T) {
	m := &grid.Map{Width: 3, Height: 2, Resolution: 0.05, Origin: geom.Pose{X: -1.5, Y: 2, Yaw: 0.3}, Cells: sixCells}
	path := filepath.Join(t.TempDir(), "new", "my map.yaml")
	require.NoError(t, Save(path, m))
	again, err := Load(path)
	require.NoError(t, err)
	require.Equal(t, m, again)
}

func TestBadMapsAreRefusedWithTheCause(t *testing.T) {
	for want, c := range map[string]struct{ keys, picture string }{
		"resolution is missing":   {"origin: [0, 0, 0]", sixPixels},
		"resolution must be from": {"resolution: 0\norigin: [0, 0, 0]", sixPixels},
		"are they swapped":        {placed + "free_thresh: 0.65\noccupied_thresh: 0.2", sixPixels},
		"did you mean negate":     {placed + "negat: 1", sixPixels},
		"is cut short":            {placed, sixPixels[:14]},
		"broken PGM header":       {placed, "P5 3 two 255 "},
		"row 1, column 2":         {placed, "P2 2 1 255 0 256"},
		"save it as PGM, PNG":     {placed, "version https://git-lfs"},
	} {
		_, err := load(t, c.keys, c.picture)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "m.yaml:")
	}
	_, err := Load("office.pgm")
	require.ErrorContains(t, err, "give the map's YAML file")
}

func TestAHeaderThatClaimsTooMuchAllocatesNothing(t *testing.T) {
	pngOf := func(side uint32) string {
		file := []byte(sixInEveryFormat(t)["grey PNG"])
		binary.BigEndian.PutUint32(file[16:], side)
		binary.BigEndian.PutUint32(file[20:], side)
		binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
		return string(file)
	}
	bmpOf := func(side uint32) string {
		file := []byte(sixInEveryFormat(t)["grey BMP"])
		binary.LittleEndian.PutUint32(file[18:], side)
		binary.LittleEndian.PutUint32(file[22:], side)
		return string(file)
	}
	for _, picture := range []string{
		"P5 40000 25000 255 \x00", "P5 9000 9000 255 \x00", "P2 9000 9000 255 0", "P5 999999999999 999999999999 255 \x00",
		pngOf(40000), pngOf(9000), bmpOf(40000), bmpOf(9000),
	} {
		var err error
		allocated := testkit.Allocated(func() { _, err = decode([]byte(picture)) })
		require.ErrorContains(t, err, "pixels", "%.20q", picture)
		require.Less(t, allocated, uint64(1<<20), "%.20q", picture)
	}
}

// The figures were worked out apart from this package, with Pillow and NumPy. The last sums 3 row + column over the
// free cells, and so pins which way up the map is.
func TestPublishedMapsLoad(t *testing.T) {
	dir := testkit.Shared(t, "data/maps")
	for file, want := range map[string][5]int{ // width, height, free, unknown, sum
		"aws_bookstore/map.yaml":                       {384, 384, 61884, 80618, 46697209},
		"aws_hospital/hospital.yaml":                   {531, 1164, 472084, 119064, 927231396},
		"aws_house/map.yaml":                           {500, 500, 63021, 183537, 60801838},
		"dlux_palette/map.yaml":                        {300, 300, 81803, 0, 49063112},
		"levine_lobby/levinelobby.yaml":                {692, 836, 98912, 17, 160970652},
		"mir_maze/maze.yaml":                           {400, 400, 150968, 2968, 119910361},
		"modes/data/dummy_maps/dummy_map_hires.yaml":   {5688, 2248, 3051126, 9113840, 20146443715},
		"modes/data/dummy_maps/dummy_map_rot.yaml":     {1422, 562, 190112, 573789, 313509414},
		"modes/tests/maps/dummy_map_raw.yaml":          {1422, 562, 24048, 763033, 40459517},
		"modes/tests/maps/dummy_map_raw_negate.yaml":   {1422, 562, 24048, 763033, 40459517},
		"modes/tests/maps/dummy_map_scale_negate.yaml": {1422, 562, 32004, 0, 53796699},
		"nav2_100by100/100by100_20.yaml":               {2000, 2000, 3175585, 0, 12697149133},
		"nav2_depot/depot.yaml":                        {604, 307, 170587, 8894, 130855829},
		"nav2_depot/depot_speed.yaml":                  {604, 307, 0, 0, 0},
		"nav2_tb3_sandbox/tb3_sandbox.yaml":            {384, 384, 7903, 138683, 6304009},
		"nav2_testmap/testmap.yaml":                    {10, 10, 71, 0, 1349},
		"nav2_warehouse/warehouse.yaml":                {1006, 1674, 1422292, 230801, 4318419507},
		"stata_basement/stata_basement.yaml":           {1730, 1300, 310278, 1920338, 994992414},
		"willow/willow-2010-02-18-0.10.yaml":           {566, 608, 109207, 234377, 128597388},
	} {
		m, err := Load(filepath.Join(dir, file))
		require.NoError(t, err)
		got := [5]int{m.Width, m.Height}
		for i, cell := range m.Cells {
			switch cell {
			case free:
				got[2]++
				got[4] += 3*(i/m.Width) + i%m.Width
			case unknown:
				got[3]++
			}
		}
		require.Equal(t, want, got, file)
	}
}

func TestNav2sTestMapIsTheSameInEachFormat(t *testing.T) {
	dir := testkit.Shared(t, "data/maps/nav2_testmap")
	want, err := Load(filepath.Join(dir, "testmap.yaml"))
	require.NoError(t, err)
	for _, file := range []string{"testmap.pgm", "testmap.bmp"} {
		got, err := Load(testkit.Write(t, t.TempDir(), "m.yaml", placed+"image: "+filepath.Join(dir, file)))
		require.NoError(t, err)
		require.Equal(t, want.Cells, got.Cells, file)
	}
}

func FuzzImage(f *testing.F) {
	for _, picture := range sixInEveryFormat(f) {
		f.Add([]byte(picture))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		picture, err := decode(data)
		if err != nil {
			return
		}
		size := picture.Bounds().Size()
		require.LessOrEqual(t, size.X*size.Y, len(data)*maxPixelsPerByte)
		fill(grid.New(size.X, size.Y, 1, geom.Pose{}), picture, rule{mode: "raw"}.occupancy)
	})
}
