name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-arm64 }
          - { os: macos-latest, name: macos-arm64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: cargo test --locked
      - run: cargo build --locked --release
      - name: Pack the program
        if: runner.os != 'Windows'
        run: |
          mkdir dist
          tar -czf "dist/crownhead-${{ matrix.name }}.tar.gz" LICENSE -C target/release crownhead
      - name: Export the champion's page
        if: matrix.name == 'linux-x86_64'
        run: target/release/crownhead export champion --name Crownhead -o dist/crownhead-demo.html
      - name: Pack the program and the CheckerBoard DLL
        if: runner.os == 'Windows'
        run: |
          7z a "dist/crownhead-${{ matrix.name }}.zip" LICENSE ./target/release/crownhead.exe
          cargo rustc --locked --release --lib --crate-type cdylib --no-default-features --features checkerboard
          cp target/release/crownhead.dll dist
          # A folder to copy over CheckerBoard's own, with the DLL and the 4-piece endgame database.
          mkdir engines
          cp target/release/crownhead.dll engines
          cp LICENSE engines/crownhead-license.txt
          CROWNHEAD_HOME=target/home target/release/crownhead endgame build --pieces 4
          mkdir engines/crownhead-endgame
          cp target/home/endgame/*.table target/home/endgame/*.distances engines/crownhead-endgame
          7z a "dist/crownhead-checkerboard-${{ matrix.name }}.zip" engines
          # The C runtime must be linked statically.
          if grep -il vcruntime140.dll target/release/crownhead.exe dist/crownhead.dll; then exit 1; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist

  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-arm64 }
          - { os: macos-latest, name: macos-arm64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # On Linux this builds in a container with an old C library, so that the wheel loads on most systems.
      - uses: PyO3/maturin-action@v1
        with:
          args: --locked --release --out dist
          manylinux: "2_28"
      - run: pip install dist/*.whl pytest
      - run: pytest bindings/python/tests/test_games.py bindings/python/tests/test_playing.py
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.name }}
          path: dist

  # The champion's page, as a demo that needs no install.
  demo:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: linux-x86_64
      - run: mkdir site && cp crownhead-demo.html site/index.html
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
