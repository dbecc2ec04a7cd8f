package report

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/joshdk/go-junit"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

func TestSARIFIsReadByAnotherLibrary(t *testing.T) {
	log, err := sarif.FromString(render(t, "sarif", sample()))
	if err != nil {
		t.Fatal(err)
	}
	// The library validates what it would write, and would write these optional keys as empty.
	run := log.Runs[0]
	run.Language, run.Tool.Driver.Language, run.NewlineSequences = "en-US", "en-US", []string{"\n"}
	if err := log.Validate(); err != nil {
		t.Error(err)
	}
	var got []string
	for _, result := range run.Results {
		at := result.Locations[0].PhysicalLocation
		rule := run.Tool.Driver.Rules[result.RuleIndex]
		got = append(got, fmt.Sprint(result.Level, " ", *rule.ID, " ", *at.ArtifactLocation.URI, ":", *at.Region.StartLine, " ", len(result.Suppressions)))
	}
	want := []string{
		"error example-renumbered api/my%20proto/order.proto:2 0",
		"warning example-risky protodiff.yaml:1 0",
		"note example-accepted protodiff.yaml:1 1",
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestJUnitIsReadByAnotherLibrary(t *testing.T) {
	suites, err := junit.Ingest([]byte(render(t, "junit", sample())))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, suite := range suites {
		for _, test := range suite.Tests {
			got = append(got, fmt.Sprintf("%s %s: %s", test.Status, suite.Name, test.Message))
		}
	}
	want := []string{
		"failed shop.v1: shop.v1.Order.total moved from number 3 to 4",
		"passed pay.v1: ",
		"skipped pay.v1: accepted: Nobody calls it (until 2030-01-31)",
		"skipped protodiff: acme/money.proto was not found",
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}
