package load

import (
	"crypto/tls"
	"io"
	"net/http"
	"slices"

	"github.com/protodiff/protodiff/internal/input"
	"github.com/protodiff/protodiff/load/internal/apifiles"
	"github.com/protodiff/protodiff/load/internal/compile"
	"github.com/protodiff/protodiff/load/internal/listing"
	"github.com/protodiff/protodiff/load/internal/resolve"
)

// Options control loading. The zero value is ready to use.
type Options struct {
	// ImportPaths are more folders in which to look for imports, each written as DIR or PREFIX=DIR.
	ImportPaths []string
	// RevisionImportPaths gives the old and the new revision of a comparison their own import paths, of which those
	// that do not exist are ignored. ImportPaths is then the last place to look. A nil list changes nothing.
	RevisionImportPaths [2][]string
	// Roots are folders of the input that are known to be import roots. Other roots are inferred.
	Roots []string
	// Paths limits the API to these files and folders of the input. The rest can still be imported.
	Paths []string
	// Exclude takes these files and folders of the input out of the API. They can still be imported.
	Exclude []string
	// Before, if not nil, chooses the API of the old revision, in place of Paths and Exclude.
	Before *OldLayout
	// AllowExternalImports continues when an import of another project is not found. Its types become
	// placeholder messages, and its options stay uninterpreted. Schema.Warnings names such imports.
	// An import from one of the API's own folders, or one that the old revision finds, is still an error.
	AllowExternalImports bool
	// AllowMissingImports is like AllowExternalImports for every import, and for every unknown type or option.
	AllowMissingImports bool
	// ServiceConfigs are google.api.Service YAML files whose HTTP rules give routes to rpcs, in addition to those
	// that are found inside the input. Each revision reads its own version. The rules are kept in the options of
	// the rpcs, where packages diff and convert find them.
	ServiceConfigs []string
	// NoServiceConfigs reads no such file, for a caller that has no use for routes.
	NoServiceConfigs bool

	// Full makes Pair compile every file, not only those that a change can affect.
	Full bool
	// Comments makes Pair compile the files in which only comments changed. Set it together with
	// diff.Options.Comments: without it, a result that is [Schema.Partial] lacks those edits.
	// It also makes Pair warn of comments and options in edited files that are not valid UTF-8, as Input does for all files.
	Comments bool
	// CompactLocations saves about a third of the memory, for a caller that only passes the files to package diff
	// and uses no diff.Check. The files then lack their comments, apart from Kubernetes markers, and have their
	// source locations in a form that only this module reads. It is ignored if Comments is set.
	// Package diff returns an error if it is asked to read the comments of such files.
	CompactLocations bool
	// AllowEmpty makes Pair accept an old revision that lacks the input, or one revision that has no
	// .proto file. If a commit lacks the input, Pair looks for the folder from which the input was moved.
	AllowEmpty bool

	// Stdin is read for the input "-". Nil means os.Stdin.
	Stdin io.Reader
	// Header is sent with each request to a server.
	Header http.Header
	// TLS configures grpcs:// inputs. Nil trusts the system's root certificates.
	TLS *tls.Config

	// Progress, if set, is called with the number of files compiled so far. Calls never overlap.
	Progress func(done, total int)

	// surveys is set while the modules of a comparison are loaded.
	surveys []*resolve.Survey
}

// An OldLayout describes an old revision whose settings differ from those of the new one.
// A file that is deleted is a removal if the layout has it in the API. A file that only the
// new revision's options leave out is not: it is left out of both revisions.
type OldLayout struct {
	// Roots adds to [Options.Roots]. Paths and Exclude are like the fields of Options.
	Roots, Paths, Exclude []string
	// Keep compares the files that only the new revision's options leave out.
	Keep bool
}

func (o Options) requests(inputs []string) []listing.Request {
	requests := each(inputs, func(text string) listing.Request {
		return listing.Request{Input: input.Parse(text), Stdin: o.Stdin, Header: o.Header, TLS: o.TLS}
	})
	requests[0].MayBeEmpty = o.AllowEmpty && len(inputs) == 2
	return requests
}

// selections returns the selection of each revision.
func (o Options) selections(revisions int) []apifiles.Selection {
	selections := slices.Repeat([]apifiles.Selection{{Paths: o.Paths, Exclude: o.Exclude}}, revisions)
	if old := o.Before; old != nil && revisions == 2 {
		selections[0] = apifiles.Selection{Paths: old.Paths, Exclude: old.Exclude, Roots: old.Roots}
		selections[1].KeepOldAPI = old.Keep
	}
	for i := range selections {
		selections[i].ImportPaths = o.RevisionImportPaths[i]
	}
	return selections
}

func (o Options) resolveOptions() resolve.Options {
	return resolve.Options{
		Surveys: o.surveys, Roots: o.Roots, ImportPaths: o.ImportPaths,
		AllowMissingImports: o.AllowMissingImports, AllowExternalImports: o.AllowExternalImports,
	}
}

func (o Options) compileOptions(revisions int) compile.Options {
	// A comparison shows no descriptions unless it compares comments.
	return compile.Options{
		AllowUnknown: o.AllowMissingImports, WarnGarbled: revisions == 1 || o.Comments,
		CompactLocations: o.CompactLocations && !o.Comments, Progress: o.Progress,
	}
}
