// Package text reads files as people save them.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Decode returns data as UTF-8 with LF line ends and no byte order mark. It reads UTF-8, UTF-16
// and Windows-1252, of which Latin-1 is a part. Clean input comes back as it is, not copied.
func Decode(data []byte) ([]byte, error) {
	if wide := utf16Of(data); wide != nil {
		if len(data)%2 != 0 {
			return nil, errors.New("the file is UTF-16 but ends in half a character; it may be cut off")
		}
		decoded, err := wide.NewDecoder().Bytes(data)
		if err != nil {
			return nil, fmt.Errorf("reading UTF-16: %w", err)
		}
		data = decoded
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if i := bytes.IndexByte(data, 0); i >= 0 {
		return nil, fmt.Errorf("the file is not text: line %d holds a NUL byte; save it as UTF-8", 1+bytes.Count(data[:i], []byte("\n")))
	}
	if !utf8.Valid(data) {
		data = widenStrayBytes(data)
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data, nil
}

// utf16Of knows UTF-16 by its byte order mark, or by the zero half of a leading ASCII character.
func utf16Of(data []byte) encoding.Encoding {
	if len(data) < 2 {
		return nil
	}
	switch first, second := data[0], data[1]; {
	case first == 0xff && second == 0xfe, first != 0 && second == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case first == 0xfe && second == 0xff, first == 0 && second != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// widenStrayBytes goes byte by byte, since one pasted Latin-1 word must not garble the UTF-8 around it.
func widenStrayBytes(data []byte) []byte {
	widened := make([]byte, 0, len(data)+len(data)/8)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		widened, data = utf8.AppendRune(widened, r), data[size:]
	}
	return widened
}
