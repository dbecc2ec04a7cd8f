package site

import "strings"

// A searchEntry is one thing that search.js can find.
type searchEntry struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Routes  []string `json:"routes,omitempty"`
	Comment string   `json:"comment,omitempty"`
}

// SearchIndex lists everything that has an anchor.
func (r *reference) SearchIndex() []searchEntry {
	entries := []searchEntry{}
	add := func(kind string, e *element, routes ...string) {
		entries = append(entries, searchEntry{e.ID, kind, e.Name, routes, strings.Join(strings.Fields(e.Description), " ")})
	}
	for _, p := range r.Packages {
		add("package", &p.element)
		for _, s := range p.Services {
			add("service", &s.element)
			for _, method := range s.RPCs {
				var routes []string
				for _, b := range method.Bindings {
					routes = append(routes, b.Method+" "+b.Path)
				}
				add("rpc", &method.element, routes...)
			}
		}
		for _, t := range p.Types {
			add(t.Kind, &t.element)
			for _, f := range t.Fields {
				add("field", &f.element)
			}
			for _, v := range t.Values {
				add("value", &v.element)
			}
		}
	}
	return entries
}
