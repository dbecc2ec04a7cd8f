//go:build browser

package site

import (
	"context"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/protodiff/protodiff/convert"
	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/browsertest"
	"github.com/protodiff/protodiff/load"
)

const heading = `shown("h1 .name")`

func TestReferenceInBrowser(t *testing.T) {
	address := browsertest.File(t, must(apiOf(t, library(t), convert.OpenAPIOptions{}).Page()))
	tab := browsertest.Open(t)
	search := func(query string) {
		tab.Press("/")
		tab.Want(`document.activeElement.id`, "search-box")
		tab.Eval(`$("#search-box").select()`)
		tab.Press(query)
	}

	t.Log("A deep link shows its view alone, and what a comment holds has not run.")
	tab.Visit(address + "#library.v1.Rules.given")
	tab.Want(heading, []string{"Rules"})
	tab.Want(`[inSight("library.v1.Rules.given"), shown("nav [aria-current]")]`, []any{true, []string{"Rules"}})
	tab.Want(`[document.title, document.images.length]`, []any{"library.v1.Rules.given · Library reference", 0})

	t.Log("Types are linked, and going back returns to the same place.")
	tab.Eval(`$("[id='library.v1.Rules.genre']").scrollIntoView({block: "center"})`)
	top := tab.Eval(`scrollY`)
	tab.Click(`[id="library.v1.Rules.genre"] .type a`)
	tab.Want(heading, []string{"Genre"})
	tab.Eval(`history.back()`)
	tab.Want(`String(scrollY)`, top)
	tab.Want(heading, []string{"Rules"})

	t.Log("Search finds names in either spelling, routes and comments, by keyboard.")
	for query, want := range map[string]string{"book": "Book", "create_time": "createTime", "page_count": "pages", "/v1/scans": "Scan", "sheets bound": "pages"} {
		search(query)
		tab.Want(`shown("[aria-selected=true] b")`, []string{want})
		tab.Press(kb.Escape + kb.Tab)
	}
	search("nothing like it")
	tab.Want(`shown("#search-status")`, []string{"Nothing found"})
	tab.Press(kb.Tab)
	search("updatebook")
	tab.Press(kb.ArrowDown + kb.ArrowUp + kb.Enter)
	tab.Want(`[inSight("library.v1.Library.UpdateBook"), document.activeElement.id, $("#search-panel").hidden]`, []any{true, "library.v1.Library.UpdateBook", true})

	t.Log("The theme follows the system until it is switched.")
	const dark = `getComputedStyle(document.body).backgroundColor !== "rgb(255, 255, 255)"`
	tab.Want(dark, false)
	tab.Prefer("dark")
	tab.Want(dark, true)
	tab.Click(`[data-action=theme]`)
	tab.Want(dark, false)

	t.Log("On a phone the menu folds away, and no view scrolls sideways.")
	tab.Resize(360, 740)
	tab.Visit(address + "#%no-such-thing")
	tab.Want(`[shown("h1"), shown("nav").length]`, []any{[]string{"Library"}, 0})
	for _, name := range []string{"Library", "Book", "Rules"} {
		tab.Click("#menu-button")
		tab.Click(`nav a[href="#library.v1.` + name + `"]`)
		tab.Want(`[`+heading+`, shown("nav").length, overflows()]`, []any{[]string{name}, 0, false})
	}

	t.Log("Without scripts, everything is on one page.")
	tab.DisableScripts()
	tab.Visit(address)
	tab.Want(`shown("h1").length === document.querySelectorAll(".view").length`, true)
}

func TestChangesInBrowser(t *testing.T) {
	before, after, err := load.Pair(t.Context(), "../../fixtures/shop/old", "../../fixtures/shop/new", load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	api := apiOf(t, after, convert.OpenAPIOptions{})
	api.Since = &Since{Name: "v1.0.0", Changes: diff.Compare(diff.Revision{Files: before.Files}, diff.Revision{Files: after.Files}, diff.Options{})}
	tab := browsertest.Open(t)
	tab.Visit(browsertest.File(t, must(api.Page())))
	tab.Click(`nav a[href="#api-changes"]`)
	tab.Click(`#api-changes a[href="#shop.v1.Order.total"]`)
	tab.Want(`shown(".target .changes li")`, []string{"It moved from number 3 to 9 breaks wire"})
	tab.Click(`nav a[href="#shop.v1.Orders.CreateOrder"]`)
	tab.Want(`inSight("shop.v1.Orders.CreateOrder")`, true)
	tab.Screenshot("reference")
}

func TestSwaggerUIInBrowser(t *testing.T) {
	api := apiOf(t, library(t), convert.OpenAPIOptions{Services: []string{"Library"}})
	server := httptest.NewUnstartedServer(nil)
	server.Config.Handler = Handler(server.Listener.Addr(), func(context.Context) (*API, error) { return api, nil })
	server.Start()
	t.Cleanup(server.Close)
	tab := browsertest.Open(t)
	tab.Visit(server.URL + "/")
	tab.Want(`$("nav a[href='swagger/']").href`, server.URL+"/swagger/")
	tab.Visit(server.URL + "/swagger/")
	tab.Want(`shown(".opblock-summary-description").includes("UpdateBook")`, true)
}

// BenchmarkLoad times the page in the file that $PAGE names, from the request to its first view.
func BenchmarkLoad(b *testing.B) {
	if os.Getenv("PAGE") == "" {
		b.Skip("$PAGE names no file")
	}
	address := browsertest.File(b, must(os.ReadFile(os.Getenv("PAGE"))))
	tab := browsertest.Open(b)
	for b.Loop() {
		tab.Visit(address)
		tab.Want(`inSight("api-overview")`, true)
	}
}
