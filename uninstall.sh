#!/bin/sh
# Takes out what install.sh put in. The work is `habits uninstall`; cards and cases stay.
set -eu

project=''
for flag in "$@"; do
    case $flag in
        --project) project=yes ;;
        --apply) ;;
        -h | --help) echo 'Usage: ./uninstall.sh [--project]' && exit ;;
        *) printf 'error: unknown option %s: the only one is --project\n' "$flag" >&2 && exit 2 ;;
    esac
done

installed=${HABITS_BIN_DIR:-${HOME:?}/.local/bin}/habits
habits=$installed
[ -x "$habits" ] || habits=${HABITS_BINARY:-$(command -v habits || true)}
if [ -z "$habits" ]; then
    echo "There is no habits at $installed or on PATH. If its hook is still in your settings,"
    echo "take that out with: cargo run -- uninstall --apply"
    exit
fi

"$habits" uninstall ${project:+--project} --apply
# The user's own hook and other projects may still need the binary.
if [ -z "$project" ] && [ -f "$installed" ]; then
    rm "$installed"
    printf 'Removed %s\nWith the binary gone, the install script is the way back.\n' "$installed"
fi
