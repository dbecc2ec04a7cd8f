package diff

import (
	"slices"

	"github.com/protodiff/protodiff/diff/internal/match"
)

// A checker passes matched pairs to the rules for their kind. Each goroutine needs its own, since rules fill the caches of c.
type checker struct {
	c *comparison
	// imports collects the types from outside the API that the checked elements use. It may have repeats.
	imports []match.AnyPair
}

// takeImports returns k.imports and empties it.
func (k *checker) takeImports() (imports []match.AnyPair) {
	imports, k.imports = k.imports, nil
	return imports
}

func (k *checker) checkFile(file match.File) (findings []finding) {
	if !file.Implied {
		findings = fileRules.apply(findings, k.c, file.FilePair)
	}
	if file.Status() == match.Kept && !k.c.WasMerged(file.FilePair) {
		findings = constraintRules.apply(findings, k.c, file.Any())
		findings = optionRules.apply(findings, k.c, file.Any())
		findings = javaRules.apply(findings, k.c, file.Any())
	}
	for _, declaration := range file.Declarations {
		if !declaration.Implied {
			findings = declarationRules.apply(findings, k.c, declaration.AnyPair)
		}
		if declaration.Status() == match.Kept {
			findings = k.checkDeclaration(findings, declaration.AnyPair)
		}
	}
	return findings
}

// checkDeclaration appends the findings in a kept declaration and its members.
func (k *checker) checkDeclaration(findings []finding, p match.AnyPair) []finding {
	findings = k.checkContents(findings, p, constraintAndOptionRules)
	if message, ok := p.Old.(messageDesc); ok {
		for _, converted := range k.c.FieldsTurnedExtensions(message) {
			findings = declarationRules.apply(findings, k.c, converted)
			findings = k.checkDeclaration(findings, converted)
		}
	}
	return findings
}

// checkContents applies the rules for the members of a pair of declarations. It also applies
// commonRules to the pair itself and to each kept member.
func (k *checker) checkContents(findings []finding, p match.AnyPair, commonRules anyRules) []finding {
	c := k.c
	checkCommon := func(p match.AnyPair) {
		if p.Status() == match.Kept {
			findings = commonRules.apply(findings, c, p)
			k.imports = append(k.imports, c.ImportedTypes(p)...)
		}
	}
	checkCommon(p)
	switch old := p.Old.(type) {
	case messageDesc:
		findings = reservationRules.apply(findings, c, p)
		for _, field := range c.Fields(old, p.New.(messageDesc)) {
			findings = allFieldRules.apply(findings, c, field)
			checkCommon(field.Any())
		}
		for _, oneof := range match.Oneofs(old, p.New.(messageDesc)) {
			findings = oneofRules.apply(findings, c, oneof)
			checkCommon(oneof.Any())
		}
	case enumDesc:
		findings = reservationRules.apply(findings, c, p)
		findings = enumRules.apply(findings, c, match.EnumPair{Old: old, New: p.New.(enumDesc)})
		for _, value := range match.Values(old, p.New.(enumDesc)) {
			findings = valueRules.apply(findings, c, value)
			checkCommon(value.Any())
		}
	case fieldDesc:
		findings = fieldTypeRules.apply(findings, c, match.NewFieldPair(old, p.New.(fieldDesc)))
	case serviceDesc:
		for _, rpc := range c.RPCs(old, p.New.(serviceDesc)) {
			findings = rpcRules.apply(findings, c, rpc)
			findings = paginationRules.apply(findings, c, rpc)
			findings = routeRules.apply(findings, c, rpc)
			checkCommon(rpc.Any())
		}
	}
	return findings
}

// Tables that are applied as one. A rule can supersede only rules that are applied along with it.
var (
	allFieldRules            = slices.Concat(fieldRules, fieldTypeRules)
	constraintAndOptionRules = slices.Concat(dataRules, optionRules, javaRules)
	dataRules                = slices.Concat(constraintRules, goStructRules)
)
