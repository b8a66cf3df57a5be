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
        os:
          - ubuntu-24.04
          - ubuntu-24.04-arm
          - macos-15-intel
          - macos-15
          - windows-2025
          - windows-11-arm
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Hold the tag against the version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" <(tr -d '\r' <Cargo.toml)
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install 1.95 --profile minimal
      - run: rustup override set 1.95
      - run: python packages/build.py
      - name: Prove that each package's hook blocks a false claim
        run: |
          python -m pip install --no-index target/packages/*.whl
          habits install --apply
          habits doctor --wiring
          habits uninstall --apply
          python -m pip uninstall --yes habits-cli
          npm install --global --offline ./target/packages/*.tgz
          hash -r
          habits install --apply
          habits doctor --wiring
      # Every machine packs the same launcher, and one of them is published.
      - if: matrix.os != 'ubuntu-24.04'
        run: rm target/packages/habits-cli-[0-9]*.tgz
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: target/packages/

  github:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.zip *.whl *.tgz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  # Each registry trusts this workflow in the environment `release`, so no token is stored.
  pypi:
    needs: build
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true

  npm:
    needs: build
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
      - name: Publish the binaries, and then the launcher that needs them
        run: |
          version=${GITHUB_REF_NAME#v}
          [[ $version == *-* ]] && tag=next || tag=latest
          for file in habits-cli-[a-z]*.tgz "habits-cli-$version.tgz"; do
            # A second run goes on where the first one failed.
            npm view "${file%"-$version.tgz"}@$version" version >/dev/null 2>&1 ||
              npm publish --tag "$tag" "./$file"
          done
