package text

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	const want = "é\nb\n"
	for name, data := range map[string]string{
		"clean":                want,
		"byte order mark":      "\xef\xbb\xbf" + want,
		"CRLF":                 "é\r\nb\r\n",
		"CR":                   "é\rb\r",
		"Latin-1":              "\xe9\nb\n",
		"UTF-16LE":             "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00",
		"UTF-16BE":             "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
		"UTF-16 with no marks": "\xe9\x00\n\x00b\x00\n\x00",
	} {
		if got, err := Decode([]byte(data)); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestDecodeKeepsUTF8BesideLatin1(t *testing.T) {
	if got, err := Decode([]byte("ü \xe9")); err != nil || string(got) != "ü é" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDecodeRefusesWhatIsNotText(t *testing.T) {
	for data, want := range map[string]string{
		"abc\nd\x00":     "line 2 holds a NUL byte",
		"\xff\xfea\x00b": "half a character",
	} {
		if _, err := Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}
