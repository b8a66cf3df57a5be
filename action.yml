name: habits
description: Lint your Claude Code rule cards, and hold a diff or a transcript to their gates
branding:
  icon: check-square
  color: green

inputs:
  base:
    description: >-
      The revision to audit the diff against, or `none` for no diff audit. By default the base of
      the pull request or merge group, or the commit before the push.
    default: ""
  transcript-path:
    description: A Claude Code transcript, or a folder of them, to audit as well
    default: ""
  package:
    description: >-
      A wheel to install in place of compiling: its path or its URL, or a requirement for pip
    default: ""
  strict:
    description: With `true`, fail on warnings and on findings in transcripts too
    default: "false"
  working-directory:
    description: The folder to run in. The paths on its cards start from there.
    default: .

runs:
  using: composite
  steps:
    - id: locate
      name: Look for habits
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        if [[ -n $PACKAGE ]]; then
          folder=$RUNNER_TEMP/habits-package
          python -m pip install --quiet --upgrade --no-deps --only-binary :all: --target "$folder" -- "$PACKAGE"
          [[ -d $folder/Scripts ]] && programs=Scripts || programs=bin
          echo "$folder/$programs" >>"$GITHUB_PATH"
          exit
        fi
        command -v habits >/dev/null && exit
        cd "$GITHUB_ACTION_PATH"
        sum=$(find Cargo.lock Cargo.toml src starter templates -type f | sort | xargs cat | git hash-object --stdin)
        echo "sum=$sum" >>"$GITHUB_OUTPUT"

    - id: cache
      if: steps.locate.outputs.sum != ''
      uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/habits
        key: habits-${{ runner.os }}-${{ runner.arch }}-${{ steps.locate.outputs.sum }}

    - name: Build habits
      if: steps.locate.outputs.sum != ''
      shell: bash
      run: |
        if [[ ! -x $RUNNER_TEMP/habits/bin/habits ]]; then
          # From its own folder, so that the project's toolchain and cargo settings do not apply.
          cd "$GITHUB_ACTION_PATH"
          cargo install --locked --path . --root "$RUNNER_TEMP/habits"
        fi
        echo "$RUNNER_TEMP/habits/bin" >>"$GITHUB_PATH"

    - id: audit
      name: Lint and audit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base || github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        BEFORE_PUSH: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        TRANSCRIPT_PATH: ${{ inputs.transcript-path }}
        STRICT: ${{ inputs.strict }}
      run: |
        options=()
        case $STRICT in
          true | True | TRUE) options+=(--strict) ;;
          false | False | FALSE | '') ;;
          *) echo '::error::The input strict must be true or false' && exit 2 ;;
        esac
        if [[ -z $BASE && -n $BEFORE_PUSH ]]; then
          # A new branch has no commit before the push, and a forced push may have dropped it.
          BASE=$(git rev-parse -q --verify "$BEFORE_PUSH^{commit}") || BASE=origin/$DEFAULT_BRANCH
        fi

        status=0
        # GitHub shows ten errors a step, so the job's summary gets the whole report.
        check() {
          local title=$1 command=$2
          shift 2
          habits "$command" --format github "${options[@]}" "$@" || status=$?
          {
            printf '### %s\n\n' "$title"
            { habits "$command" "$@" 2>&1 || true; } | sed 's/^/    /'
            echo
          } >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
        }
        check 'habits lint' lint
        if [[ -z $BASE ]]; then
          echo '::warning title=nothing-judged::This event has no base, so no diff was judged. Set the input base.'
        elif [[ $BASE != none ]]; then
          check 'habits audit: the change' audit --diff="$BASE"
        fi
        if [[ -n $TRANSCRIPT_PATH ]]; then
          check 'habits audit: the sessions' audit -- "$TRANSCRIPT_PATH"
        fi
        exit "$status"
