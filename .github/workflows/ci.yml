name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/signet-xtask
            ~/.cargo/registry
            target
          key: ci-${{ hashFiles('Cargo.lock', 'xtask/src/**') }}
          restore-keys: ci-
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025]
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
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ matrix.runner }}-${{ hashFiles('Cargo.lock') }}
          restore-keys: ${{ matrix.runner }}-
      - run: cargo clippy --workspace --all-targets --locked -- -D warnings
      - run: cargo test --no-fail-fast
        if: runner.os == 'macOS'
      # Most other tests expect a POSIX shell, or paths with forward slashes.
      - run: "cargo test --test it -- systems::"
        if: runner.os == 'Windows'
      - run: cargo xtask powershell
      - run: cargo xtask dist --check --profile dev
