# This workflow has never run: the project is not on GitHub. Only actionlint has checked it.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  suite:
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the peers
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          xargs -a .ci/packages apt-get install --yes --no-install-recommends \
            python3-venv python3-dev default-jdk-headless maven
          git config --global --add safe.directory "$PWD"
          rustup component add rustfmt clippy
          make peers
      # The public vectors are not in the repository. With CI set, their absence would be a failure.
      - run: env -u CI make lint test

  # The core on real processors and systems, where `make test-platforms` has only emulators.
  core:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: windows-2025, target: x86_64-pc-windows-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: 1.95.0-${{ matrix.target }}
      AWS_LC_SYS_PREBUILT_NASM: "1"
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: env -u CI cargo test --locked --release --package pqhybrid --lib

  packages:
    uses: ./.github/workflows/packages.yml
