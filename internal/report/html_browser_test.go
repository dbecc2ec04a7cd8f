//go:build browser

package report

import (
	"testing"
	"time"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/browsertest"
	"github.com/protodiff/protodiff/internal/policy"
	"github.com/protodiff/protodiff/load"
)

func TestReportInBrowser(t *testing.T) {
	const listed = `shown(".card .status")`
	address := browsertest.File(t, []byte(render(t, "html", sample())))
	tab := browsertest.Open(t)
	tab.Visit(address)
	tab.Want(listed, []string{"breaking", "risky", "accepted", "ignored", "safe"})
	tab.Want(`shown(".reason")`, []string{"Nobody calls it (until 2030-01-31)"})

	t.Log("The filters and the search narrow each other.")
	tab.Click(`input[value=ignored]`)
	tab.Want(listed, []string{"breaking", "risky", "accepted", "safe"})
	tab.Eval(`$("#surface-filter").focus()`)
	tab.Press("Not safe on s")
	tab.Want(`[`+listed+`, shown(".package h2"), shown("#filter-status")]`, [][]string{{"accepted"}, {"pay.v1"}, {"1 of 5 changes"}})
	tab.Click("#search-box")
	tab.Press("shop.v1.order.total")
	tab.Want(listed, []string{})

	t.Log("A link to a change lifts the filters that hide it.")
	tab.Eval(`location.hash = $(".card.safe").id`)
	tab.Want(`[$(".card.safe").open, inSight($(".card.safe").id), shown(".card").length]`, []any{true, true, 5})
	tab.Click("#search-box")
	tab.Press("shop.v1.order.total")
	tab.Want(listed, []string{"breaking"})

	t.Log("So does a fresh visit, on a phone too.")
	id := tab.Eval(`$(".card.ignored").id`)
	tab.Resize(360, 740)
	tab.Visit(address + "#" + id[1:len(id)-1])
	tab.Want(`[$(".card.ignored").open, inSight(`+id+`), overflows()]`, []bool{true, true, false})

	tab.Visit(browsertest.File(t, []byte(render(t, "html", resultOf(&policy.Config{})))))
	tab.Want(`shown("h1")`, []string{"The check passed"})
}

func TestDemoReportInBrowser(t *testing.T) {
	t.Chdir("../../fixtures/shop")
	before, after, err := load.Pair(t.Context(), "old", "new", load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	changes := diff.Compare(diff.Revision{Files: before.Files, Path: before.Path}, diff.Revision{Files: after.Files, Path: after.Path}, diff.Options{})
	r := &Result{Verdict: (&policy.Config{}).Judge(changes, time.Time{}), Old: "old", New: "new", OldSource: before.Source, NewSource: after.Source}
	tab := browsertest.Open(t)
	tab.Visit(browsertest.File(t, []byte(render(t, "html", r))))
	tab.Click(".card summary .headline")
	tab.Want(`shown("mark")`, []string{"3", "9"})
	tab.Screenshot("report")
}
