package diff

import (
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/diff/internal/constraint"
	"github.com/protodiff/protodiff/diff/internal/fieldmask"
	"github.com/protodiff/protodiff/diff/internal/match"
	"github.com/protodiff/protodiff/diff/internal/numset"
	"github.com/protodiff/protodiff/diff/internal/resource"
	"github.com/protodiff/protodiff/diff/internal/usage"
	"github.com/protodiff/protodiff/internal/schema"
)

// A comparison is what a rule may consult besides its pair: the other pairs, the options, and
// caches of facts about the two revisions.
type comparison struct {
	*match.Result
	options Options

	// usage and newUsage return the users of each type in the old and in the new revision.
	usage, newUsage func() *usage.Index
	// masks returns the messages of the old revision whose fields a field mask can name.
	masks func() fieldmask.Index

	// The remaining fields are caches, which are not safe for concurrent use.

	markers   constraint.MarkerReader
	resources *resource.Comparer
	dialects  map[fileDesc]schema.Dialect
	routes    map[rpcDesc][]schema.Route
	// routeTables caches the results of routeTableOf.
	routeTables map[fullName]*routeTable
	// oneofViews, reservations and valueNames are the caches of viewOf, reservationsOf and namesOf.
	oneofViews   map[oneofViewKey]oneofView
	reservations map[descriptor]*numset.ReservationIndex
	valueNames   map[enumDesc]map[protoreflect.EnumNumber][]protoreflect.Name
	// unknownValueEffects caches the results of effectOnReaders.
	unknownValueEffects map[enumDesc]unknownValueEffect
	// lastKeyConflicts is the last result of findKeyConflicts, which the rules need for each field of a message in a row.
	lastKeyConflicts struct {
		before, after messageDesc
		conflicts     keyConflicts
	}
	// lastOptions is the last result of optionsDiffer, which many rules ask about one pair in a row.
	lastOptions struct {
		before, after descriptor
		differ        bool
	}
}

func newComparison(matched *match.Result, options Options) *comparison {
	c := comparison{
		Result: matched, options: options,
		usage:    sync.OnceValue(func() *usage.Index { return usage.NewIndex(matched.Before) }),
		newUsage: sync.OnceValue(func() *usage.Index { return usage.NewIndex(matched.After) }),
		masks:    sync.OnceValue(func() fieldmask.Index { return fieldmask.NewIndex(matched.Before) }),
	}
	return c.withOwnCaches()
}

// withOwnCaches returns the same comparison for use in another goroutine.
func (c *comparison) withOwnCaches() *comparison {
	return &comparison{
		Result: c.Result, options: c.options, usage: c.usage, newUsage: c.newUsage, masks: c.masks,
		unknownValueEffects: map[enumDesc]unknownValueEffect{},
		resources:           resource.NewComparer(c.Result),
		valueNames:          map[enumDesc]map[protoreflect.EnumNumber][]protoreflect.Name{},
		oneofViews:          map[oneofViewKey]oneofView{},
		reservations:        map[descriptor]*numset.ReservationIndex{},
		dialects:            map[fileDesc]schema.Dialect{},
		routes:              map[rpcDesc][]schema.Route{},
		routeTables:         map[fullName]*routeTable{},
	}
}

// dialect returns the JSON dialect by which an element is judged.
func (c *comparison) dialect(d descriptor) schema.Dialect {
	switch c.options.Dialect {
	case DialectProtoJSON:
		return schema.ProtoJSON
	case DialectKubernetes:
		return schema.Kubernetes
	}
	file := d.ParentFile()
	dialect, cached := c.dialects[file]
	if !cached {
		dialect = schema.DialectOf(file)
		c.dialects[file] = dialect
	}
	return dialect
}

// routesOf returns the routes of an rpc of either revision. The caller must not modify the result.
func (c *comparison) routesOf(rpc rpcDesc) []schema.Route {
	routes, cached := c.routes[rpc]
	if !cached {
		if routes = schema.Routes(rpc); c.options.AllHTTPRules {
			routes = schema.GatewayRoutes(rpc)
		}
		c.routes[rpc] = routes
	}
	return routes
}

// optionsDiffer reports whether two elements declare different options.
func (c *comparison) optionsDiffer(before, after descriptor) bool {
	if last := &c.lastOptions; last.before != before || last.after != after {
		from, to := before.Options(), after.Options()
		last.before, last.after, last.differ = before, after, from != to && !proto.Equal(from, to)
	}
	return c.lastOptions.differ
}
