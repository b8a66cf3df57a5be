#!/bin/sh
# Builds and installs the binary. The rest of the work is `habits install`.
set -eu

usage() {
    cat <<'END'
Usage: ./install.sh [--apply] [--with-gate] [--project] [--mcp]

Installs the habits binary, the /habits skill and its agents.

  --apply      Also register the hook in your settings, and prove that it fires
  --with-gate  Without --apply: print that change to the settings, and leave them alone
  --project    Install for the team, in the project that you run this from
  --mcp        Register the MCP server along with the hook

HABITS_BIN_DIR  Where the binary goes (default: ~/.local/bin)
HABITS_BINARY   A built binary to install, in place of running cargo
END
}

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 2
}

apply='' preview='' project='' mcp=''
for flag in "$@"; do
    case $flag in
        --apply) apply=yes ;;
        --with-gate) preview=yes ;;
        --project) project=yes ;;
        --mcp) mcp=yes preview=yes ;;
        -h | --help) usage && exit ;;
        *) fail "unknown option $flag: see ./install.sh --help" ;;
    esac
done

[ -n "${HABITS_BIN_DIR:-}${HOME:-}" ] || fail 'HOME is not set, so there is nowhere to install'
folder=${HABITS_BIN_DIR:-$HOME/.local/bin}
built=${HABITS_BINARY:-}
if [ -z "$built" ]; then
    cargo=$(command -v cargo) || fail 'cargo is not on PATH: get Rust from https://rustup.rs'
    # Under a scratch HOME, rustup would look for its toolchains in the wrong place.
    owner=${cargo%/.cargo/bin/cargo}
    if [ -d "$owner/.rustup" ]; then
        export RUSTUP_HOME="${RUSTUP_HOME:-$owner/.rustup}" CARGO_HOME="${CARGO_HOME:-$owner/.cargo}"
    fi
    # Loading libraries would take the hook longer than its work. Some systems lack libc.a.
    static=''
    if [ "$(uname)" = Linux ] && [ -z "${HABITS_LINK_DYNAMIC:-}" ] &&
        [ -f "$(cc -print-file-name=libc.a 2>/dev/null)" ]; then
        static=yes
    fi
    # Less inlining shortens the build, and no profile can ask for it.
    flags="build.rustflags=['-Cllvm-args=--inline-threshold=40']"
    # Cargo names the file, wherever CARGO_TARGET_DIR or its own config has it put.
    messages=$(cd "$(dirname "$0")" &&
        cargo rustc --release --locked --bin habits --config "$flags" \
            --message-format json-render-diagnostics \
            ${static:+-- -C target-feature=+crt-static -C relocation-model=static})
    built=$(printf '%s\n' "$messages" | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')
fi
[ -f "$built" ] || fail "there is no binary at '$built'"

# A hook may be running the old binary, so it is replaced and never written over.
mkdir -p "$folder"
habits=$folder/habits
if ! cmp -s "$built" "$habits"; then
    cp "$built" "$habits.new"
    chmod 755 "$habits.new"
    mv -f "$habits.new" "$habits"
fi
printf 'The binary is at %s\n\n' "$habits"

if [ -n "$apply" ]; then
    "$habits" install ${project:+--project} ${mcp:+--mcp} --apply
    echo
    exec "$habits" doctor --wiring
fi
"$habits" install ${project:+--project} --no-gate --apply
if [ -n "$preview" ]; then
    echo
    # With no terminal to ask at, it only previews.
    "$habits" install ${project:+--project} ${mcp:+--mcp} --with-gate </dev/null
fi
