package report

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/policy"
	"github.com/protodiff/protodiff/internal/safetext"
)

// An excerpt is one revision's side of a finding.
type excerpt struct {
	// Side is "old" or "new".
	Side, Place string
	Lines       []excerptLine
	// Note stands in for lines where there are none, and follows them where some were cut.
	Note string
}

type excerptLine struct {
	Number int
	// Inside tells that the line is part of the subject, and not only near it.
	Inside bool
	Words  []word
}

// A word is a name, a number, or what stands between them.
type word struct {
	Text string
	// Differs tells that the other revision's subject lacks it.
	Differs bool
}

// sideBySide returns the old and the new source of a finding, or nil if neither is known.
func sideBySide(f *policy.Finding, sources *quoter) []excerpt {
	before, after := excerptAt("old", sources.before, f.Old), excerptAt("new", sources.after, f.New)
	switch {
	case f.Old == nil:
		before.Note = "Not in this revision."
	case f.New == nil, f.Kind == diff.Removed && !sameStart(before, after):
		after = excerpt{Side: "new", Note: "Not in this revision."} // The position is only the nearest survivor's.
	}
	if before.Place == "" && after.Place == "" {
		return nil
	}
	if before.Lines != nil && after.Lines != nil {
		before.markWordsNotIn(after)
		after.markWordsNotIn(before)
	}
	for _, side := range []excerpt{before, after} {
		for i := range side.Lines {
			side.Lines[i].joinWords()
		}
	}
	return []excerpt{before, after}
}

// sameStart tells whether both sides show one declaration, which has then only lost an option or a route.
func sameStart(a, b excerpt) bool {
	const leadingWords = 3
	start := func(e excerpt) []word {
		words := slices.DeleteFunc(e.subject(), func(w word) bool { return !isWordy([]rune(w.Text)[0]) })
		return words[:min(len(words), leadingWords)]
	}
	return a.Lines != nil && slices.Equal(start(a), start(b))
}

func excerptAt(side string, source sourceLines, p *diff.Position) excerpt {
	const around, longest, width = 1, 14, 240
	e := excerpt{Side: side, Note: "The source is not available."}
	if p == nil {
		return e
	}
	e.Place = placeText(*p)
	if source.at(p) == "" {
		return e
	}
	lines, end := source.files[p.File], max(p.Line, p.EndLine)
	last := min(end+around, len(lines))
	if e.Note = ""; end-p.Line >= longest {
		last = min(p.Line+longest-1, len(lines))
		e.Note = plural(end-last, "more line")
	}
	for number := max(1, p.Line-around); number <= last; number++ {
		text := safetext.Lines(shorten(string(bytes.TrimRight(lines[number-1], " \t\r")), width))
		e.Lines = append(e.Lines, excerptLine{number, p.Line <= number && number <= end, splitWords(text)})
	}
	return e
}

func isWordy(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func splitWords(text string) []word {
	var words []word
	start, inWord := 0, false
	for i, r := range text {
		if i > 0 && (!inWord || !isWordy(r)) {
			words, start = append(words, word{Text: text[start:i]}), i
		}
		inWord = isWordy(r)
	}
	if text != "" {
		words = append(words, word{Text: text[start:]})
	}
	return words
}

func (e excerpt) subject() []word {
	var words []word
	for _, line := range e.Lines {
		if line.Inside {
			words = append(words, line.Words...)
		}
	}
	return words
}

func (e excerpt) markWordsNotIn(other excerpt) {
	spare := map[string]int{}
	for _, w := range other.subject() {
		spare[w.Text]++
	}
	for _, line := range e.Lines {
		for i, w := range line.Words {
			if line.Inside && isWordy([]rune(w.Text)[0]) {
				spare[w.Text]--
				line.Words[i].Differs = spare[w.Text] < 0
			}
		}
	}
}

// joinWords merges the neighbours that look alike.
func (l *excerptLine) joinWords() {
	var joined []word
	for _, w := range l.Words {
		if last := len(joined) - 1; last >= 0 && joined[last].Differs == w.Differs {
			joined[last].Text += w.Text
		} else {
			joined = append(joined, w)
		}
	}
	l.Words = joined
}
