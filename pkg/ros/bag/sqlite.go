package bag

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver, which needs no C compiler
)

const rowOverhead = 64 // counted towards a block's size, so that empty messages also fill it

// wholePages returns how many bytes of a database are in pages that are complete.
func wholePages(source io.ReaderAt, size int64) int64 {
	var field [2]byte
	_, _ = source.ReadAt(field[:], 16)               // without it, SQLite refuses the file
	page := int64(field[0])<<8 | int64(field[1])<<16 // 1 stands for 65536
	return size - size%max(1, page)
}

func (f *file) surveySQLite(source *os.File, fileSize int64) error {
	db, err := f.openSQLite(source, wholePages(source, fileSize), fileSize)
	if err != nil {
		return err
	}
	if found, err := hasTables(db, "topics", "messages"); err != nil {
		return err
	} else if !found {
		return errors.New("it is an SQLite database, but not a bag: it lacks the tables topics and messages")
	}
	if err := f.declareSQLiteTopics(db); err != nil {
		return err
	}

	b := f.newBlock()
	var first, last, size int64
	endBlock := func() {
		from, to := first, last
		b.read = func(emit emitter) error { return readSQLiteRows(db, from, to, emit) }
		f.keep(b)
		b, size = f.newBlock(), 0
	}
	var row, time, length int64
	var channel uint32
	err = eachRow(db, `SELECT rowid, topic_id, timestamp, length(data) FROM messages ORDER BY rowid`, []any{&row, &channel, &time, &length}, func() error {
		if length > maxRecord {
			return errTooLarge
		}
		if size == 0 {
			first = row
		}
		f.count(&b, channel, time)
		last, size = row, size+length+rowOverhead
		if size > blockSize {
			endBlock()
		}
		return nil
	})
	if err != nil {
		f.fault(fmt.Sprint("row ", last+1), fmt.Errorf("the database is cut short or damaged (%w)", err))
		b.damaged = true // the last row that was counted may lack the end of its data
	}
	endBlock()
	return nil
}

// openSQLite opens the database without locking or changing it. Two cases need a copy. A recorder that was killed
// may have left its last messages in a log, which SQLite reads only where it may write. And SQLite would fill a
// page that is cut with zeros, and give those as data.
func (f *file) openSQLite(source *os.File, whole, size int64) (*sql.DB, error) {
	path, err := filepath.Abs(source.Name())
	if err != nil {
		return nil, err
	}
	options := "immutable=1&mode=ro&"
	if log, _ := os.ReadFile(path + "-wal"); len(log) > 0 || whole < size {
		duplicate, err := f.temporary("bag.db3")
		if err != nil {
			return nil, err
		}
		path, options = duplicate.Name(), ""
		if _, err := io.CopyN(duplicate, source, whole); cmp.Or(err, os.WriteFile(path+"-wal", log, 0o600)) != nil {
			return nil, errors.New("it must be copied to be read, which failed; set TMPDIR to a folder with room")
		}
	}
	// The pragma makes SQLite accept a file that is shorter than its header says.
	address := url.URL{Scheme: "file", Path: path, RawQuery: options + "_pragma=writable_schema(1)"}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		f.closers = append(f.closers, db.Close)
	}
	return db, err
}

// hasTables does not count views, whose rows need never end.
func hasTables(db *sql.DB, names ...string) (found bool, err error) {
	for _, name := range names {
		if err = db.QueryRow(`SELECT count(*) > 0 FROM sqlite_master WHERE type = 'table' AND name = ?`, name).Scan(&found); !found {
			break
		}
	}
	return found, err
}

func (f *file) declareSQLiteTopics(db *sql.DB) error {
	definitions := map[string]string{}
	var name, text string
	if found, _ := hasTables(db, "message_definitions"); found { // from Iron on; without them, ours are used
		_ = eachRow(db, `SELECT topic_type, encoded_message_definition FROM message_definitions WHERE encoding = 'ros2msg' LIMIT 65536`, []any{&name, &text}, func() error {
			definitions[name] = text
			return nil
		})
	}
	var channel uint32
	var t Topic
	return eachRow(db, `SELECT id, name, type, serialization_format FROM topics`, []any{&channel, &t.Name, &t.Type, &t.encoding}, func() error {
		t.definition = definitions[t.Type]
		f.declare(channel, t)
		return nil
	})
}

func readSQLiteRows(db *sql.DB, first, last int64, emit emitter) error {
	var channel uint32
	var time int64
	var data sql.RawBytes
	query := fmt.Sprintf(`SELECT topic_id, timestamp, data FROM messages WHERE rowid BETWEEN %d AND %d ORDER BY rowid`, first, last)
	return eachRow(db, query, []any{&channel, &time, &data}, func() error {
		emit(channel, time, data)
		return nil
	})
}

// eachRow scans each row of a query into columns, and then calls use.
func eachRow(db *sql.DB, query string, columns []any, use func() error) error {
	rows, err := db.Query(query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}
