package bag

import (
	"bytes"
	"database/sql"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/foxglove/mcap/go/mcap"

	"modnav/internal/testkit"
	"modnav/msgs"
	"modnav/msgs/topics"
)

func wantScans(t *testing.T, path string, want []int, damage string) {
	t.Helper()
	got, complaints, err := read(path)
	said := strings.Join(complaints, "; ")
	if err != nil || !slices.Equal(got, want) || !strings.Contains(said, damage) || damage == "" && said != "" {
		t.Errorf("%s gave scans %v, damage %q and error %v; want %v and damage %q", filepath.Base(path), got, said, err, want, damage)
	}
}

func TestEveryFormGivesTheSameMessages(t *testing.T) {
	for name, data := range samples(t) {
		wantScans(t, saveOne(t, name, data), whole, "")
		wantScans(t, save(t, map[string][]byte{name + ".zstd": zstdOf(data)}), whole, "")
		wantScans(t, saveOne(t, "named #1? 100%", data), whole, "")
	}
}

func TestSplitBags(t *testing.T) {
	parts := map[string][]byte{
		"run_0.mcap": mcapOf(whole[:20], chunked, asIs), "run_9.mcap": mcapOf(whole[20:40], chunked, asIs), "run_10.mcap": mcapOf(whole[40:], chunked, asIs),
	}
	wantScans(t, save(t, parts), whole, "")

	parts[metadataFile] = []byte("rosbag2_bagfile_information: [cut sho")
	wantScans(t, save(t, parts), whole, "")

	parts[metadataFile] = []byte("rosbag2_bagfile_information:\r\n  relative_file_paths: [run/run_0.mcap, run_9.mcap, run_10.mcap]\r\n")
	wantScans(t, filepath.Join(save(t, parts), metadataFile), whole, "")

	delete(parts, "run_9.mcap")
	wantScans(t, save(t, parts), slices.Concat(whole[:20], whole[40:]), "run_9.mcap is listed in metadata.yaml, but is missing")
}

func TestMessagesComeInOrderOfTime(t *testing.T) {
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(sampleScans)
	wantScans(t, saveOne(t, "a.mcap", mcapOf(shuffled, chunked, asIs)), whole, "")
	wantScans(t, saveOne(t, "a.db3", sqliteOf(t, shuffled, asIs)), whole, "")
	wantScans(t, saveOne(t, "a.bag", ros1Of(shuffled, "none", asIs)), whole, "")
}

func TestACutBagGivesItsBeginningAndSaysWhereItStops(t *testing.T) {
	for name, data := range samples(t) {
		most := 0
		for size := 0; size < len(data)-100; size += len(data) / 23 {
			got, damage, err := read(saveOne(t, name, data[:size]))
			switch {
			case !slices.Equal(got, whole[:len(got)]) || len(got) < most:
				t.Errorf("%s cut to %d bytes gave %v, after %d from less of it", name, size, got, most)
			case err == nil && len(got) < sampleScans && !strings.Contains(strings.Join(damage, " "), "s into the bag"):
				t.Errorf("%s cut to %d bytes gave %d scans, and said only %q", name, size, len(got), damage)
			}
			most = len(got)
		}
		if most < sampleScans*3/4 {
			t.Errorf("%s gave no more than %d scans, however little was cut", name, most)
		}
	}
}

func TestADamagedChunkIsPassedOver(t *testing.T) {
	all := samples(t)
	for _, name := range []string{"chunked.mcap", "zstd.mcap", "lz4.mcap", "lz4.bag"} {
		data, survived := all[name], 0
		// Some of these places are in indexes or headers, where a change costs nothing or ends the file.
		for at := len(data) / 10; at < len(data)/2; at += len(data) / 50 {
			spoilt := slices.Clone(data)
			spoilt[at] ^= 0x55
			got, damage, _ := read(saveOne(t, name, spoilt))
			if len(got) < sampleScans && len(damage) == 0 && len(got) > 0 || !slices.IsSorted(got) {
				t.Errorf("%s with byte %d changed gave %v, and damage %q", name, at, got, damage)
			}
			if len(damage) > 0 && len(got) >= sampleScans-perChunk {
				survived++
			}
		}
		if survived < 5 {
			t.Errorf("%s: reading went on past the damage only %d times", name, survived)
		}
	}
}

func TestAChunkThatLooksLikeAnUnknownRecordIsMissed(t *testing.T) {
	data := mcapOf(whole, chunked, asIs)
	index := must(must(mcap.NewReader(bytes.NewReader(data))).Info()).ChunkIndexes[2]
	data[index.ChunkStartOffset] = 0x86
	if got, damage, _ := read(saveOne(t, "a.mcap", data)); len(damage) != 1 || !strings.Contains(damage[0], fmt.Sprintf("only %d of the 60", len(got))) {
		t.Errorf("got %d scans, and damage %q", len(got), damage)
	}
}

func TestTheLogOfAKilledSQLiteRecorderIsReadAndLeftAlone(t *testing.T) {
	live := filepath.Join(t.TempDir(), "a.db3")
	defer fillSQLite(live, "WAL", whole, asIs).Close()
	files := map[string][]byte{"a.db3": must(os.ReadFile(live)), "a.db3-wal": must(os.ReadFile(live + "-wal"))}
	folder := save(t, files)
	wantScans(t, folder, whole, "")
	entries := must(os.ReadDir(folder))
	for _, entry := range entries {
		if !bytes.Equal(must(os.ReadFile(filepath.Join(folder, entry.Name()))), files[entry.Name()]) || len(entries) != len(files) {
			t.Errorf("reading changed %s, or the folder", entry.Name())
		}
	}
}

func TestWhatIsNoBagIsRefusedWithTheReason(t *testing.T) {
	endless := filepath.Join(t.TempDir(), "views.db3")
	db := must(sql.Open("sqlite", endless))
	must(db.Exec(`CREATE TABLE topics(id); CREATE VIEW messages AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n) SELECT i FROM n`))
	check(db.Close())
	for want, path := range map[string]string{
		"no such file":     filepath.Join(t.TempDir(), "absent.bag"),
		"holds no .mcap":   t.TempDir(),
		"it is empty":      saveOne(t, "a.mcap", nil),
		"it is not a bag":  saveOne(t, "a.bag", []byte("#ROSBAG V1.2\n")),
		"lacks the tables": endless,
		"it is encrypted":  saveOne(t, "a.bag", slices.Concat(ros1Magic, ros1Record(nil, "op=\x03", "encryptor=rosbag/AesCbcEncryptor"))),
		`"xz" is unknown`:  saveOne(t, "a.bag", ros1Of(whole, "xz", asIs)),
	} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v; want an error that names %s and says %q", err, path, want)
		}
	}
}

func TestUnpackingIsLimited(t *testing.T) {
	zeros := make([]byte, 1<<20)
	frames := bytes.Repeat(zstdOf(zeros), 2*maxRecord/len(zeros))
	for want, path := range map[string]string{
		"over the limit of 256 MiB": saveOne(t, "a.bag", ros1Of(whole[:1], "zstd", func([]byte) []byte { return frames })),
		"over 1000 times its size":  saveOne(t, "a.mcap.zstd", frames),
	} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestAWriterThatIsNeverClosedReadsUpToItsLastFlush(t *testing.T) {
	var out bytes.Buffer
	w := must(NewWriter(&out, "notes", map[string]string{"key": "value"}))
	write := w.Topic(topics.Scan.Channel())
	for _, n := range whole {
		if write(timeOf(n), &msgs.LaserScan{Ranges: []float32{float32(n)}}); n == 41 {
			w.Flush()
		}
	}
	wantScans(t, saveOne(t, "killed.mcap", out.Bytes()), whole[:42], "its recorder was killed")
	check(w.Close())
	path := saveOne(t, "closed.mcap", out.Bytes())
	wantScans(t, path, whole, "")
	b := must(Open(path))
	defer b.Close()
	if got := b.Metadata["notes"]["key"]; got != "value" {
		t.Errorf("the metadata holds %q", got)
	}
}

func TestRealBagsGiveTheirPublishedCounts(t *testing.T) {
	folder := testkit.Shared(t, "data/bags")
	neato := func(odom, commands, scans, tf int) map[string]int {
		return map[string]int{
			"/accel": odom, "/bump": odom, "/cmd_vel": commands, "/odom": odom,
			"/projected_stable_scan": scans, "/scan": scans, "/stable_scan": scans, "/tf": tf, "/tf_static": 2,
		}
	}
	for name, want := range map[string]struct {
		seconds float64
		counts  map[string]int
	}{
		"neato_fsm":                 {63.3, neato(301, 479, 280, 903)},
		"neato_avoider":             {32.4, neato(166, 88, 153, 498)},
		"neato_person_follower.bag": {42.5, map[string]int{"/cmd_vel": 851, "/odom": 204, "/scan": 196, "/stable_scan": 196, "/tf": 1053, "/viz_pt": 851}},
		"people_stationary.bag":     {126.0, map[string]int{"/scan": 1265}},
		"jackal_bz2.bag":            {61.2, map[string]int{"/imu/data": 3061, "/jackal_velocity_controller/odom": 3060}},
		"rosbag2_talker":            {4.5, map[string]int{"/rosout": 10, "/topic": 10}},
	} {
		b, counts := must(Open(filepath.Join(folder, name))), map[string]int{}
		for _, topic := range b.Topics {
			counts[topic.Name] += topic.Count
		}
		if !maps.Equal(counts, want.counts) || math.Abs(b.Duration()-want.seconds) > 0.05 || len(b.Damage) > 0 {
			t.Errorf("%s has %v in %.2f s, with damage %q; want %v", name, counts, b.Duration(), b.Damage, want)
		}
		check(b.Close())
	}
}

// Whatever a file holds, the messages that are given are in order of time, and as many as were counted.
func FuzzOpen(f *testing.F) {
	f.Add(mcapOf(whole[:2], chunked, asIs))
	f.Add(mcapOf(whole[:2], chunked, zstdOf)[:400])
	f.Add(ros1Of(whole[:2], "none", asIs))
	f.Add(ros1Of(whole[:2], "lz4", lz4Of))
	f.Add(sqliteOf(f, whole[:2], asIs))
	path := filepath.Join(f.TempDir(), "fuzzed")
	f.Fuzz(func(t *testing.T, data []byte) {
		check(os.WriteFile(path, data, 0o666))
		b, err := Open(path)
		if err != nil {
			return
		}
		defer b.Close()
		owed, last := 0, b.Start
		for _, topic := range b.Topics {
			owed += topic.Count
		}
		for m, err := range b.Messages(func(*Topic) bool { return true }) {
			if err != nil || m.Time < last && len(b.Damage) == 0 {
				t.Fatalf("a message at %d follows one at %d, with error %v", m.Time, last, err)
			}
			if codec, err := m.Topic.Codec(scanType); err == nil {
				_ = codec.Decode(m.Data, &msgs.LaserScan{})
			}
			owed, last = owed-1, m.Time
		}
		if owed != 0 && len(b.Damage) == 0 && b.Format != "SQLite" { // whose searches may go astray in a damaged tree
			t.Errorf("%d messages were counted but not given", owed)
		}
	})
}
