package site

import (
	"iter"
	"regexp/syntax"
	"slices"
	"strings"
)

// textsMatching offers strings that may match the patterns of all the schemas. The caller checks them.
func textsMatching(schemas []*schema) iter.Seq[string] {
	return func(yield func(string) bool) {
		var patterns []*syntax.Regexp
		var least int
		for _, s := range schemas {
			least = max(least, int(min(s.MinLength, maxExampleBytes)))
			if parsed, err := syntax.Parse(s.Pattern, syntax.Perl); err == nil && s.Pattern != "" {
				patterns = append(patterns, parsed)
			}
		}
		// A prefix, a part and a suffix are a pattern each, and together they make one text.
		slices.SortStableFunc(patterns, func(a, b *syntax.Regexp) int { return anchoring(a) - anchoring(b) })
		for choice := range variety {
			for _, length := range []int{max(least, 4), least} {
				var pieces []string
				for _, pattern := range patterns {
					pieces = append(pieces, spell(pattern, choice, length))
				}
				offers := slices.Clone(pieces)
				if len(pieces) > 0 {
					padding := strings.Repeat("x", max(0, length-len(strings.Join(pieces, ""))))
					offers = append(offers, pieces[0]+padding+strings.Join(pieces[1:], ""), padding+strings.Join(pieces, ""))
				}
				for _, offer := range offers {
					if !yield(offer) {
						return
					}
				}
			}
		}
	}
}

// anchoring is negative for a pattern that is tied to the start of a text, and positive for one tied to its end.
func anchoring(re *syntax.Regexp) (side int) {
	for _, sub := range re.Sub {
		switch sub.Op {
		case syntax.OpBeginText:
			side--
		case syntax.OpEndText:
			side++
		}
	}
	return side
}

// spell writes a text that matches, stretched towards a length where the pattern allows.
func spell(re *syntax.Regexp, choice, length int) string {
	shortest := speller{choice: choice}
	shortest.spell(re)
	stretched := speller{choice: choice, spare: length - len(shortest.text)}
	stretched.spell(re)
	return string(stretched.text)
}

type speller struct {
	text []rune
	// choice picks among alternatives and the characters of a class.
	choice int
	// spare is how many more characters the optional repetitions should add.
	spare int
}

func (s *speller) spell(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		s.text = append(s.text, re.Rune...)
	case syntax.OpCharClass:
		s.pick(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.pick([]rune{'a', 'z'})
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			s.spell(sub)
		}
	case syntax.OpAlternate:
		s.spell(re.Sub[s.choice%len(re.Sub)])
	case syntax.OpStar:
		s.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		s.repeat(re.Sub[0], 1, -1)
	case syntax.OpQuest:
		s.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		s.repeat(re.Sub[0], re.Min, re.Max)
	}
}

func (s *speller) repeat(re *syntax.Regexp, least, most int) {
	for range least {
		s.spell(re)
	}
	for n := least; s.spare > 0 && n != most; n++ {
		before, spare := len(s.text), s.spare
		s.spell(re)
		if len(s.text) == before {
			return
		}
		s.spare = spare - (len(s.text) - before)
	}
}

// pick takes a readable character from a class, which is pairs of first and last.
func (s *speller) pick(class []rune) {
	for _, alphabet := range []string{"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "1234567890", "-_. "} {
		var allowed []rune
		for _, r := range alphabet {
			for i := 0; i < len(class); i += 2 {
				if class[i] <= r && r <= class[i+1] {
					allowed = append(allowed, r)
				}
			}
		}
		if allowed != nil {
			s.text = append(s.text, allowed[(s.choice+len(s.text))%len(allowed)])
			return
		}
	}
	if len(class) > 0 {
		s.text = append(s.text, class[0])
	}
}
