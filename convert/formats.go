package convert

import (
	"fmt"
	"strings"

	"github.com/protodiff/protodiff/convert/internal/pattern"
)

// A textFormat is a well-known rule on strings. Validators need not check "format", so each has a pattern too.
type textFormat struct {
	what        string
	format      string // in JSON Schema's vocabulary, if it is there
	pattern     string
	partial     bool // the pattern lets some invalid values through
	allowsEmpty bool
}

const (
	hexDigit  = `[0-9a-fA-F]`
	octet     = `(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])`
	ipv4      = `(?:` + octet + `\.){3}` + octet
	ipv4Bits  = `/(?:3[0-2]|[12]?[0-9])`
	ipv6Bits  = `/(?:12[0-8]|1[01][0-9]|[1-9]?[0-9])`
	ipv6Zone  = `(?:%[\s\S]+)?`
	dnsLabel  = `[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?`
	lastLabel = `(?:[a-zA-Z]|[0-9]+(?:[a-zA-Z]|-+[a-zA-Z0-9]))(?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?` // not all digits
	hostname  = `(?:` + dnsLabel + `\.)*` + lastLabel + `\.?`
	port      = `(?:0|[1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])`
	uriText   = `(?:[a-zA-Z0-9._~!$&'()*+,;=:@/?#\[\]-]|%` + hexDigit + `{2})*`
	protoName = `[A-Za-z_][A-Za-z0-9_]*(?:\.[A-Za-z_][A-Za-z0-9_]*)*`
)

// ipv6 follows the grammar of RFC 3986: eight groups, or "::" in place of at least one.
var ipv6 = func() string {
	const group = hexDigit + `{1,4}`
	upTo := func(groups int) string {
		if groups == 0 {
			return "::"
		}
		return fmt.Sprintf(`(?:(?:%s:){0,%d}%[1]s)?::`, group, groups-1)
	}
	starts := []string{`(?:` + group + `:){6}`}
	for before := range 6 {
		starts = append(starts, fmt.Sprintf(`%s(?:%s:){%d}`, upTo(before), group, 5-before))
	}
	return pattern.Either(pattern.Either(starts...)+pattern.Either(group+":"+group, ipv4), upTo(6)+group, upTo(7))
}()

var textFormats = map[string]textFormat{
	"email":    {what: "an email address", format: "email", pattern: "[a-zA-Z0-9.!#$%&'*+/=?^_`{|}~-]+@" + dnsLabel + `(?:\.` + dnsLabel + `)*`},
	"hostname": {what: "a host name", format: "hostname", pattern: hostname, partial: true},
	"ip":       {what: "an IP address", pattern: pattern.Either(ipv4, ipv6+ipv6Zone)},
	"ipv4":     {what: "an IPv4 address", format: "ipv4", pattern: ipv4},
	"ipv6":     {what: "an IPv6 address", format: "ipv6", pattern: ipv6 + ipv6Zone},
	"address":  {what: "a host name or an IP address", pattern: pattern.Either(hostname, ipv4, ipv6+ipv6Zone), partial: true},
	"uri":      {what: "a URI", format: "uri", pattern: `[a-zA-Z][a-zA-Z0-9+.-]*:` + uriText, partial: true},
	"uri_ref":  {what: "a URI reference", format: "uri-reference", pattern: uriText, partial: true, allowsEmpty: true},
	"uuid":     {what: "a UUID", format: "uuid", pattern: hexDigit + `{8}(?:-` + hexDigit + `{4}){3}-` + hexDigit + `{12}`},
	"tuuid":    {what: "a UUID without hyphens", pattern: hexDigit + `{32}`},
	"ulid":     {what: "a ULID", pattern: `[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}`},

	"ip_with_prefixlen":   {what: "an IP address with a prefix length", pattern: pattern.Either(ipv4+ipv4Bits, ipv6+ipv6Bits)},
	"ipv4_with_prefixlen": {what: "an IPv4 address with a prefix length", pattern: ipv4 + ipv4Bits},
	"ipv6_with_prefixlen": {what: "an IPv6 address with a prefix length", pattern: ipv6 + ipv6Bits},
	"ip_prefix":           {what: "an IP prefix with no host bits set", pattern: pattern.Either(ipv4+ipv4Bits, ipv6+ipv6Bits), partial: true},
	"ipv4_prefix":         {what: "an IPv4 prefix with no host bits set", pattern: ipv4 + ipv4Bits, partial: true},
	"ipv6_prefix":         {what: "an IPv6 prefix with no host bits set", pattern: ipv6 + ipv6Bits, partial: true},
	"host_and_port":       {what: "a host and a port", pattern: pattern.Either(hostname, ipv4, `\[`+ipv6+ipv6Zone+`\]`) + ":" + port, partial: true},

	"protobuf_fqn":     {what: "a full Protobuf name", pattern: protoName},
	"protobuf_dot_fqn": {what: "a full Protobuf name with a leading dot", pattern: `\.` + protoName},

	"http_header_name":        {what: "an HTTP header name", pattern: ":?[0-9a-zA-Z!#$%&'*+.^_|~`-]+"},
	"http_header_value":       {what: "an HTTP header value", pattern: `[^\x00-\x08\x0a-\x1f\x7f]*`, allowsEmpty: true},
	"http_header_name_loose":  {what: "an HTTP header name", pattern: `[^\x00\n\r]+`},
	"http_header_value_loose": {what: "an HTTP header value", pattern: `[^\x00\n\r]*`, allowsEmpty: true},
}

func (w *walker) applyFormat(n *node, name string) (notes []string) {
	format, known := textFormats[name]
	if !known {
		return []string{opaqueNote(name)}
	}
	n.Format = format.format
	if !w.plain() {
		n.Ref = w.share("format-"+strings.ReplaceAll(name, "_", "-"), func() *node { return matching(pattern.Whole(format.pattern)) }).Ref
	}
	if n.Format == "" && (w.plain() || format.partial) {
		return []string{"Must be " + format.what + "."}
	}
	return nil
}
