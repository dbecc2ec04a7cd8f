package pattern

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ends := []int64{-1200, -1000, -999, -100, -10, -9, -1, 0, 1, 9, 10, 11, 99, 100, 101, 999, 1000, 1200}
	for range 30 {
		ends = append(ends, random.Int64N(2400)-1200)
	}
	for _, low := range ends {
		for _, high := range ends {
			if low > high {
				continue
			}
			re := regexp.MustCompile(Whole(Integers([]Interval{{big.NewInt(low), big.NewInt(high)}}, Canonical)))
			for _, end := range ends {
				for n := end - 1; n <= end+1; n++ {
					if got := re.MatchString(fmt.Sprint(n)); got != (low <= n && n <= high) {
						t.Fatalf("%d to %d is %s, which says %v of %d", low, high, re, got, n)
					}
				}
			}
			if re.MatchString("-0") || re.MatchString("01") || re.MatchString("") {
				t.Fatalf("%s takes a spelling that is not canonical", re)
			}
		}
	}
}

func TestDecimals(t *testing.T) {
	numbers := strings.Fields("0 0.0 0.001 0.09 0.1 0.10 0.19 0.9 0.99 1 1.0 1.005 1.5 9 9.9 10 10.01 99 99.5 100 250")
	for _, bound := range numbers {
		for _, n := range numbers {
			a, _ := new(big.Rat).SetString(n)
			b, _ := new(big.Rat).SetString(bound)
			for expression, want := range map[string]bool{
				DecimalsAbove(bound, false): a.Cmp(b) > 0, DecimalsAbove(bound, true): a.Cmp(b) >= 0, DecimalsEqual(bound): a.Cmp(b) == 0,
			} {
				if regexp.MustCompile(Whole(expression)).MatchString(n) != want {
					t.Errorf("bound %s: %s should say %v of %s", bound, expression, want, n)
				}
			}
		}
	}
}

func TestBase64Prefix(t *testing.T) {
	texts := []string{"a", "b", "ab", "ac", "abc", "abd", "abcd", "\xff", "\xfb\xff", "\xfb\xfe\x01"}
	for _, prefix := range texts {
		re := regexp.MustCompile(Base64Prefix(prefix))
		for _, text := range texts {
			for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
				if got := re.MatchString(encoding.EncodeToString([]byte(text))); got != strings.HasPrefix(text, prefix) {
					t.Errorf("prefix %q is %s, which says %v of %q", prefix, re, got, text)
				}
			}
		}
	}
}

var portables = map[string]string{
	`^[a-z][a-z0-9_-]{2,}(\.\w+)*?$`: `^[a-z][a-z0-9_-]{2,}(\.\w+)*?$`,
	`^\p{Lu}[^\s/]+|x$`:              `^\p{Lu}[^\s/]+|x$`,
	`(?i)^ab\z`:                      `^[Aa][Bb]$`,
	`\A[[:digit:]]{2,}\-\_`:          `^[0-9]{2,}-_`,
	`(?P<id>ab|cd)+{`:                `(?:(?:ab|cd))+\{`,
	`[\w-.]`:                         `[\--\.0-9A-Z_a-z]`,
	`[^]a]`:                          `[^\]a]`,
	`(?s)\Q1+1\E.`:                   `1\+1[\s\S]`,
	`(?m)^a$`:                        "",
	`(?=a)`:                          "",
}

func TestPortable(t *testing.T) {
	for expression, want := range portables {
		if got, ok := Portable(expression); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %s, %v; want %s", expression, got, ok, want)
		}
	}
}

func FuzzPortable(f *testing.F) {
	for expression := range portables {
		f.Add(expression, "Ab")
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		original, err := regexp.Compile(expression)
		portable, ok := Portable(expression)
		if err != nil || !ok {
			return
		}
		if rewritten, err := regexp.Compile(portable); err != nil || rewritten.MatchString(text) != original.MatchString(text) {
			t.Errorf("%s became %s, which differs on %q (%v)", expression, portable, text, err)
		}
	})
}
