name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Linked statically, the hook starts faster and runs on any distribution.
          - os: ubuntu-24.04
            target: x86_64-unknown-linux-gnu
            flags: -C target-feature=+crt-static -C relocation-model=static
          - os: ubuntu-24.04-arm
            target: aarch64-unknown-linux-gnu
            flags: -C target-feature=+crt-static -C relocation-model=static
          # macOS has no static programs; these need only the system's own libraries.
          - os: macos-latest
            target: aarch64-apple-darwin
          - os: macos-15-intel
            target: x86_64-apple-darwin
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 build --profile dist --locked --target "$TARGET"
      - name: Prove that the binary blocks a false claim
        run: |
          export HOME="$RUNNER_TEMP/home"
          mkdir "$HOME"
          "target/$TARGET/dist/habits" install --apply
          "target/$TARGET/dist/habits" doctor --wiring
      - name: Pack it with its completions and man page
        run: |
          name="habits-$GITHUB_REF_NAME-$TARGET"
          mkdir -p "$name/completions"
          cp "target/$TARGET/dist/habits" README.md LICENSE "$name"
          "$name/habits" completions --man >"$name/habits.1"
          "$name/habits" completions bash >"$name/completions/habits.bash"
          "$name/habits" completions fish >"$name/completions/habits.fish"
          "$name/habits" completions zsh >"$name/completions/_habits"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: "*.tar.gz"

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
