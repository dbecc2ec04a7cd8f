- id: protodiff
  name: protodiff
  description: Refuse a commit that breaks the Protobuf API.
  language: golang
  entry: protodiff check
  pass_filenames: false
  # A commit that only deletes files matches no pattern, and a run with no change is quick.
  always_run: true
