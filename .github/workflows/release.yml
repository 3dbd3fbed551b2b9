# Builds and tries the archive and the npm packages of each platform, and keeps them with the run. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  dist:
    strategy:
      fail-fast: false
      matrix:
        # The platforms in xtask/src/dist/packages.rs. An executable needs a glibc as new as that of its runner.
        include:
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: win32-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo fetch --locked
      - run: cargo xtask dist --check
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test -f "target/dist/signet-briefing-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/dist/*${{ matrix.platform }}*
          if-no-files-found: error
      - name: Keep the launcher, which is the same everywhere
        if: matrix.platform == 'linux-x64'
        uses: actions/upload-artifact@v4
        with:
          name: launcher
          path: target/dist/signet-briefing-[0-9]*
          if-no-files-found: error
