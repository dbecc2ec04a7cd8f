# Settings for protodiff. Every key but the version is optional, and flags win over this file.
version: 1

# What counts. Without published generated code, [wire, json] is enough.
surfaces: [wire, json, source, http, behavior]
fail-on: breaking

# Whether alpha and beta packages may break, and whether what was deprecated may go.
allow-unstable: false
allow-deprecated-removal: false

# input: proto
# against: main
# ignore:
#   paths: [proto/internal]
