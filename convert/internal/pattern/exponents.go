package pattern

import (
	"fmt"
	"strconv"
	"strings"
)

// Exponents matches, unanchored and unsigned, integers of up to length digits that are written with
// an exponent, such as 1.5e3 and 150e-1.
func Exponents(length int) string {
	whole := `[1-9]` + digits(0, length-1)
	alternatives := []string{`0(?:\.0+)?[eE][+-]?[0-9]+`, whole + `(?:\.0+)?[eE][+-]?0+`}
	var lowered []string
	for exponent := 1; exponent < length; exponent++ {
		alternatives = append(alternatives, fmt.Sprintf(`(?:0|[1-9]%s)(?:\.%s0*)?[eE]\+?0*%d`, digits(0, length-exponent-1), digits(1, exponent), exponent))
		lowered = append(lowered, fmt.Sprintf(`0{%d}(?:\.0+)?[eE]-0*%[1]d`, exponent))
	}
	return Either(append(alternatives, whole+Either(lowered...))...)
}

// Beyond matches, unanchored and unsigned, the numbers in scientific notation that are greater than
// limit, which is an integer or itself in that notation, and at least 10. With more than one digit
// before the point it misses some, but it never matches a smaller number.
func Beyond(limit string) string {
	mantissa, exponent, ok := strings.Cut(limit, "e+")
	if !ok {
		mantissa, exponent = limit[:1]+"."+limit[1:], strconv.Itoa(len(limit)-1)
	}
	power, _ := strconv.Atoi(exponent)
	const separator = `[eE]\+?0*`
	return Either(DecimalsAbove(mantissa, false)+separator+exponent, `[1-9][0-9]*(?:\.[0-9]+)?`+separator+naturalsFrom(strconv.Itoa(power+1)))
}
