package tree

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func FuzzWriters(f *testing.F) {
	for _, text := range []string{
		"", "plain text", "no", "Null", "~", "1e3", "200", "2024-01-01", "a: b", "a #b", "a:", "- a", "<<", "#/a", "$ref", `"\`,
		"two\nlines", " indented\nfirst", "last\n", "a\n\n  b\n \nc", "a\n\tb", "a\r\nb", "---\n...", "\x1b[31m\u0085\u2028é🙂", strings.Repeat("long ", 300) + "key",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		want := Object{{"list", []any{text, []any{text, []any{}}, Object{{text, text}, {text + "2", Object{}}}, nil, true, json.Number("18446744073709551615")}}}
		for _, written := range [][]byte{JSON(want), YAML(want)} {
			got, err := Parse(written)
			if d := cmp.Diff(want, got); err != nil || d != "" {
				t.Errorf("%s\nreads back differently: %v\n%s", written, err, d)
			}
		}
	})
}

func TestYAMLNumbersAreNumbersInYAML11(t *testing.T) {
	got := string(YAML(Object{{"a", json.Number("1e21")}, {"b", json.Number("1000000")}}))
	if want := "a: 1.0e+21\nb: 1000000\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParse(t *testing.T) {
	got, err := Parse([]byte("z: &z {b: 0x10, a: ~}\ny: {<<: *z, b: 2024-01-01}\n"))
	want, _ := ParseJSON([]byte(`{"z": {"b": 16, "a": null}, "y": {"b": "2024-01-01", "a": null}}`))
	if d := cmp.Diff(want, got); err != nil || d != "" {
		t.Errorf("%v\n%s", err, d)
	}
	for _, bad := range []string{"a: 1\na: 2", "a: &a [*a]", "a: .inf", "a: 1\n---\nb: 2", "a: [", "? [a]\n: b"} {
		if _, err := Parse([]byte(bad)); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
