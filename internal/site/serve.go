package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"embed"
	"io"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"sync"

	swaggerui "github.com/swaggest/swgui/v5/static"

	"github.com/protodiff/protodiff/internal/page"
)

var (
	//go:embed swagger
	swaggerFiles embed.FS
	//go:embed failure.html
	failureBody string
)

const (
	failureStyle = ".failure { display: grid; gap: 0.75rem; max-width: 64rem; margin: auto; padding: 2rem 1rem; }"
	// swaggerPolicy lets Swagger UI call the API, but load no image that a comment names.
	swaggerPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; connect-src *; frame-ancestors 'none'"
)

// Handler serves the reference, the OpenAPI document and Swagger UI to the clients of a listener
// at address. It calls load for each request of the first two, one call at a time.
func Handler(address net.Addr, load func(context.Context) (*API, error)) http.Handler {
	var loading sync.Mutex
	fresh := func(r *http.Request) (*API, error) {
		loading.Lock()
		defer loading.Unlock()
		return load(r.Context())
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		var html []byte
		api, err := fresh(r)
		if err == nil {
			html, err = api.page(true)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if err != nil {
			w.WriteHeader(http.StatusInternalServerError)
			_ = page.NewLayout(failureBody, failureStyle, "", nil).Write(w, "The schema does not load", err.Error())
			return
		}
		_, _ = w.Write(html) // A client that has gone needs no answer.
	})
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, r *http.Request) {
		api, err := fresh(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", jsonMediaType)
		_, _ = w.Write(api.OpenAPI)
	})
	mux.HandleFunc("GET /swagger/{file...}", serveSwagger)

	private := IsLoopback(address.String())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Any web site can point a name of its own at this machine, and then read the answers.
		if private && !IsLoopback(r.Host) {
			http.Error(w, "This server answers only to localhost. To reach it by another name, start it with --listen.", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	})
}

// IsLoopback tells whether a host, with or without a port, can only be this machine.
func IsLoopback(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	ip, err := netip.ParseAddr(name)
	return err == nil && ip.IsLoopback() || name == "localhost" || strings.HasSuffix(name, ".localhost")
}

func serveSwagger(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	switch name {
	case "":
		name = "index.html"
		w.Header().Set("Content-Security-Policy", swaggerPolicy)
	case "index.html":
		http.Redirect(w, r, "./", http.StatusMovedPermanently)
		return
	}
	content, err := swaggerFile(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	_, _ = io.Copy(w, content)
}

// swaggerFile unpacks on demand. The library's own handler would do so when the program starts.
func swaggerFile(name string) (io.Reader, error) {
	if own, err := swaggerFiles.ReadFile("swagger/" + name); err == nil {
		return bytes.NewReader(own), nil
	}
	packed, err := swaggerui.FS.ReadFile(name + ".gz")
	if err != nil {
		return nil, err
	}
	return gzip.NewReader(bytes.NewReader(packed))
}
