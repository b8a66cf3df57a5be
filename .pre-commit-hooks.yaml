- id: habits-lint
  name: habits lint
  description: Check cards, gates, rules files and hooks for what is certainly wrong
  entry: habits lint
  language: rust
  files: (^|/)(\.claude/|(CLAUDE|CLAUDE\.local|AGENTS)\.md$)
  pass_filenames: false
  stages: [pre-commit]

- id: habits-audit
  name: habits audit
  description: Hold the staged changes and the branch to the gates on your cards
  entry: habits audit --staged
  language: rust
  # A commit that only deletes files passes none to a hook.
  always_run: true
  pass_filenames: false
  # Its one line says what was judged, which under `--all-files` may be nothing.
  verbose: true
  stages: [pre-commit]

- id: habits-commit-msg
  name: habits audit, with the message
  description: The same, and the commit's message too
  entry: habits audit --staged --message-file
  language: rust
  always_run: true
  verbose: true
  stages: [commit-msg]
