package mapfile

import (
	"errors"
	"fmt"
	"image"
	"strings"
)

// isPGM also takes the colour kinds, which image editors write under the name .pgm.
func isPGM(data []byte) bool {
	return len(data) > 1 && data[0] == 'P' && strings.IndexByte("2356", data[1]) >= 0
}

// decodePGM reads a greymap (P2, P5) or a pixmap (P3, P6) of any depth, in ASCII or binary. A colour's grey is the mean
// of its channels.
func decodePGM(data []byte) (image.Image, error) {
	binary := data[1] >= '5'
	channels := 1
	text := pgmText(data[2:])
	if data[1] == '3' || data[1] == '6' {
		channels = 3
	}
	width := text.number()
	height := text.number()
	white := text.number()
	if width < 0 || height < 0 || white < 1 || white > 0xffff || len(text) == 0 {
		return nil, errors.New("has a broken PGM header: it needs a width, a height and a maximum of 1 to 65535")
	}
	next, room := text.number, (len(text)+1)/2
	if binary {
		depth := 1 + min(1, white>>8)
		// One byte of white space ends the header, or two if it was written as Windows text.
		if len(text) == 2+width*height*depth*channels && string(text[:2]) == "\r\n" {
			text = text[1:]
		}
		text = text[1:]
		next, room = func() int { return text.sample(depth) }, len(text)/depth
	}
	if err := checkSize(width, height, room/channels); err != nil {
		return nil, err
	}
	picture := &image.Gray{Stride: width, Rect: image.Rect(0, 0, width, height)}
	if binary && white == 255 && channels == 1 {
		picture.Pix = text
		return picture, nil
	}
	picture.Pix = make([]uint8, width*height)
	for i := range picture.Pix {
		sum, most := 0, white*channels
		for range channels {
			value := next()
			if value < 0 || value > white {
				return nil, fmt.Errorf("has no number from 0 to %d for row %d, column %d", white, i/width+1, i%width+1)
			}
			sum += value
		}
		picture.Pix[i] = uint8((sum*255 + most/2) / most)
	}
	return picture, nil
}

// pgmText is what is left to read.
type pgmText []byte

// number skips white space and comments, and returns the decimal number that follows, or -1.
func (t *pgmText) number() int {
	rest := *t
	for comment := false; len(rest) > 0 && (comment || rest[0] == '#' || rest[0] <= ' '); rest = rest[1:] {
		comment = (comment || rest[0] == '#') && rest[0] != '\n' && rest[0] != '\r'
	}
	value, digits := 0, 0
	for ; digits < len(rest) && rest[digits] >= '0' && rest[digits] <= '9'; digits++ {
		value = value*10 + int(rest[digits]-'0')
	}
	*t = rest[digits:]
	if digits == 0 || digits > 12 {
		return -1
	}
	return value
}

// sample returns a big-endian number of the given size.
func (t *pgmText) sample(size int) int {
	value := 0
	for _, b := range (*t)[:size] {
		value = value<<8 | int(b)
	}
	*t = (*t)[size:]
	return value
}
