package policy

import _ "embed"

// Schema is the JSON Schema of protodiff.yaml.
//
//go:embed protodiff.schema.json
var Schema []byte

// Starter is a first protodiff.yaml, which spells out the defaults.
//
//go:embed starter.yaml
var Starter []byte
