package bag

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"go.yaml.in/yaml/v3"
)

const metadataFile = "metadata.yaml"

var (
	mcapMagic   = []byte("\x89MCAP0\r\n")
	sqliteMagic = []byte("SQLite format 3\x00")
	ros1Magic   = []byte("#ROSBAG V2.0\n")
	zstdMagic   = []byte("\x28\xb5\x2f\xfd")

	errNotABag = errors.New("it is not a bag; give a rosbag2 folder, an MCAP, SQLite or ROS 1 (version 2.0) file, or a CARMEN log")
)

// Is reports whether a path names a bag rather than some other kind of file.
func Is(path string) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() || filepath.Base(path) == metadataFile || isPart(path) {
		return true
	}
	source, err := os.Open(path)
	if err != nil {
		return false
	}
	defer source.Close()
	return starts(source, mcapMagic) || starts(source, sqliteMagic) || starts(source, ros1Magic) || isLog(source)
}

func isPart(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".zstd"), ".active")
	return slices.Contains([]string{".mcap", ".db3", ".bag"}, filepath.Ext(name)) && !strings.HasPrefix(filepath.Base(name), ".")
}

func starts(source io.ReaderAt, magic []byte) bool {
	head := make([]byte, len(magic))
	_, err := source.ReadAt(head, 0)
	return err == nil && bytes.Equal(head, magic)
}

func (b *Bag) addParts(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	case filepath.Base(path) == metadataFile:
		path = filepath.Dir(path)
	case !info.IsDir():
		if err := b.addPart(path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	}
	names, err := partsIn(path)
	if err != nil {
		return err
	}
	for _, name := range names {
		part := filepath.Join(path, name)
		if err := b.addPart(part); errors.Is(err, os.ErrNotExist) {
			b.complain("%s is listed in %s, but is missing", part, metadataFile)
		} else if err != nil {
			b.complain("%s: %v", part, err)
		}
	}
	return nil
}

// partsIn lists the files that metadata.yaml names or, where that is of no help, those that are there.
func partsIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var present []string
	for _, entry := range entries {
		// While rosbag2 compresses a file, both forms exist.
		if name := entry.Name(); isPart(name) && !entry.IsDir() && !slices.Contains(present, strings.TrimSuffix(name, ".zstd")) {
			present = append(present, name)
		}
	}
	if len(present) == 0 {
		return nil, fmt.Errorf("%s holds no .mcap, .db3 or .bag file; give the folder of one bag", folder)
	}
	listed := listedIn(folder)
	for i, name := range listed {
		if plain := strings.TrimSuffix(name, ".zstd"); slices.Contains(present, plain) {
			listed[i] = plain
		}
	}
	if slices.ContainsFunc(listed, func(name string) bool { return slices.Contains(present, name) }) {
		return listed, nil
	}
	slices.SortStableFunc(present, func(x, y string) int { return cmp.Compare(len(x), len(y)) }) // _9 before _10
	return present, nil
}

// listedIn returns nothing if metadata.yaml is absent or unreadable: the files themselves tell all that it does.
func listedIn(folder string) []string {
	var metadata struct {
		Information struct {
			Paths []string `yaml:"relative_file_paths"`
		} `yaml:"rosbag2_bagfile_information"`
	}
	text, err := os.ReadFile(filepath.Join(folder, metadataFile))
	if err != nil || yaml.Unmarshal(text, &metadata) != nil {
		return nil
	}
	for i, path := range metadata.Information.Paths {
		metadata.Information.Paths[i] = filepath.Base(path) // Foxy wrote the folder's name too
	}
	return metadata.Information.Paths
}

func (b *Bag) addPart(path string) error {
	f := &file{Bag: b, name: path, channels: map[uint32]*Topic{}, counts: map[uint32]int{}}
	defer f.settle()
	source, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	b.closers, b.Files = append(b.closers, source.Close), append(b.Files, path)
	if starts(source, zstdMagic) {
		if source, err = f.decompress(source); err != nil {
			return err
		}
	}
	if isLog(source) {
		if source, err = f.convertLog(source); err != nil {
			return err
		}
	}
	info, err := source.Stat()
	if err != nil {
		return err
	}
	switch whole := io.NewSectionReader(source, 0, info.Size()); {
	case starts(whole, mcapMagic):
		b.Format = cmp.Or(b.Format, "MCAP")
		f.surveyMCAP(whole)
	case starts(whole, ros1Magic):
		b.Format = "ROS 1"
		return f.surveyROS1(whole)
	case starts(whole, sqliteMagic):
		b.Format = "SQLite"
		return f.surveySQLite(source, info.Size())
	case info.Size() == 0:
		return errors.New("it is empty")
	default:
		return errNotABag
	}
	return nil
}

// decompress unpacks a whole file into a temporary one, since neither format can be read in order without seeking.
func (f *file) decompress(source *os.File) (*os.File, error) {
	packed, err := source.Stat()
	if err != nil {
		return nil, err
	}
	plain, err := f.temporary("bag")
	if err != nil {
		return nil, err
	}
	stream, err := zstd.NewReader(source, zstdOptions...)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	limit := maxRecord + maxSwelling*packed.Size()
	size, err := io.Copy(plain, io.LimitReader(stream, limit))
	if size == limit {
		return nil, fmt.Errorf("it unpacks to over %d times its size, as no real bag does; if you trust it, unpack it with zstd -d", maxSwelling)
	}
	if failure := (*os.PathError)(nil); errors.As(err, &failure) {
		return nil, fmt.Errorf("cannot unpack it (%w); set TMPDIR to a folder with room", err)
	} else if err != nil {
		f.complain("%s: only its first %d bytes can be unpacked: %v", f.name, size, err)
	}
	return plain, nil
}

// temporary makes a file, in a folder of its own, that lasts until the bag is closed.
func (b *Bag) temporary(name string) (*os.File, error) {
	folder, err := os.MkdirTemp("", "modnav")
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, func() error { return os.RemoveAll(folder) })
	made, err := os.Create(filepath.Join(folder, name))
	if err == nil {
		b.closers = append(b.closers, made.Close)
	}
	return made, err
}
