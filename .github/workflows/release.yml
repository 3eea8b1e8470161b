# A tag such as v0.2.0 makes a release, with a program and a wheel for each system.
name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  # Each program holds this page, for `carom render -o a.html`.
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup target add wasm32-unknown-unknown
      - run: web/build
      - uses: actions/upload-artifact@v7
        with:
          name: page
          path: web/dist/page.html
  build:
    needs: page
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: page
          path: web/dist
      - name: Check the tag
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Gather the licence notices for the wheel
        run: python scripts/licence_notices.py carom-python >LICENSE-THIRD-PARTY
      # On Linux it builds against an old C library, so that the program runs on any distribution that has glibc.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --features page --strip --out wheels
      # Without this file, the same builder makes the program alone.
      - run: rm pyproject.toml
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --features page --strip --bindings bin --out target/unused
      - name: Check the goldens, and pack the program
        env:
          PROGRAM: target/${{ matrix.target }}/release/carom${{ runner.os == 'Windows' && '.exe' || '' }}
        run: |
          "$PROGRAM" test
          scripts/pack-program "$PROGRAM" programs
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            wheels
            programs
  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes programs/* wheels/*
  pypi:
    # Set this variable once PyPI has this workflow as the project's trusted publisher.
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: release
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
