name: protodiff
description: Fail a pull request that breaks a Protobuf API, annotate the lines and write a summary.

inputs:
  input:
    description: The folder or file to check. By default the one in protodiff.yaml, else the working directory.
    default: ""
  against:
    description: The base. By default that of the pull request, the merge queue or the push.
    default: ""
  args:
    description: More flags for "protodiff check", separated by white space.
    default: ""
  working-directory:
    description: Where to run.
    default: .

outputs:
  report:
    description: The path of the Markdown report, which fits a pull-request comment.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: stable
        cache: false
    - name: Build protodiff
      shell: bash
      run: go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/protodiff/" ./cmd/protodiff
    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script as variables, so none is ever read as shell code.
      env:
        INPUT: ${{ inputs.input }}
        AGAINST: ${{ inputs.against }}
        ARGS: ${{ inputs.args }}
      run: |
        report="$RUNNER_TEMP/protodiff/report.md"
        rm -f "$report"
        set -f
        # shellcheck disable=SC2086
        set -- --format github --report "markdown=$report" ${AGAINST:+"--against=$AGAINST"} $ARGS -- ${INPUT:+"$INPUT"}
        status=0
        "$RUNNER_TEMP/protodiff/protodiff" check "$@" || status=$?
        if [ -f "$report" ]; then
          cat "$report" >> "$GITHUB_STEP_SUMMARY"
          echo "report=$report" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"
