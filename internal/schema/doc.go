// Package schema reads from descriptors what both the comparison and the conversions need, so
// that the two cannot disagree:
//
//   - the JSON forms of well-known types ([FormOf]) and the JSON names of fields ([JSONName]);
//   - HTTP routes ([Routes]), what they match ([Template]) and where they put each field;
//   - field behavior ([BehaviorOf]);
//   - validation rules of buf.validate and protoc-gen-validate, in one form ([FieldRules]);
//   - Kubernetes markers ([MarkersOf]), the dialect of a file ([DialectOf]) and the Kubernetes
//     JSON view of a message ([KubernetesProperties]);
//   - comments ([Comment]).
//
// Nothing is cached, so everything is safe for concurrent use and keeps no descriptor alive.
package schema
