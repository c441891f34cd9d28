package bag

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// With one worker the decoder starts no goroutine, and so needs no closing.
var zstdOptions = []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxRecord)}

var (
	errTooLarge  = fmt.Errorf("a record is over the limit of %d MiB", maxRecord>>20)
	errWrongSize = errors.New("it does not unpack to the size that it claims")
)

// An unpacker decompresses, into memory that grows with what comes out and not with what a header claims.
type unpacker struct {
	zstd   *zstd.Decoder
	lz4    *lz4.Reader
	buffer bytes.Buffer
}

// unpack returns what it could read, even with an error. That is valid until the next call.
func (u *unpacker) unpack(compression string, packed io.Reader) (plain []byte, err error) {
	switch compression {
	case "", "none":
	case "bz2":
		packed = bzip2.NewReader(packed)
	case "lz4":
		if u.lz4 == nil {
			u.lz4 = lz4.NewReader(nil)
		}
		u.lz4.Reset(packed)
		packed = u.lz4
	case "zstd":
		if u.zstd == nil {
			u.zstd, _ = zstd.NewReader(nil, zstdOptions...) // only a bad option fails
		}
		packed, err = u.zstd, u.zstd.Reset(packed)
	default:
		err = fmt.Errorf("the compression %.20q is unknown", compression)
	}
	if err != nil {
		return nil, err
	}
	u.buffer.Reset()
	if _, err = u.buffer.ReadFrom(io.LimitReader(packed, maxRecord+1)); u.buffer.Len() > maxRecord {
		return nil, errTooLarge
	}
	return u.buffer.Bytes(), err
}
