# This workflow has never run: the project is not on GitHub. Only actionlint has checked it.
# It builds a release once, then installs and runs those very files on each platform.
name: Packages

on:
  workflow_call:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: |
          apt-get update
          apt-get install --yes --no-install-recommends python3-venv default-jdk-headless maven
      - run: make dist
      - uses: actions/upload-artifact@v5
        with:
          name: dist
          path: dist
          if-no-files-found: error

  install:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      PYTHONUTF8: "1"
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v6
        with:
          name: dist
          path: dist
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - run: python -m pip install --constraint tests/requirements.txt pytest
      - run: python -m pytest tests/dist/test_dist_host.py
      - name: Check the other packages, and install the Debian one
        if: runner.os == 'Linux'
        run: |
          python -m pytest tests/dist/test_dist_{go,jar,sbom}.py
          sudo apt-get install --yes ./dist/pqhybrid_*_"$(dpkg --print-architecture)".deb
          pqhybrid list
      # Not the job's own container, as GitHub's actions do not run in Alpine on Arm.
      - name: The same on Alpine
        if: runner.os == 'Linux'
        run: |
          docker run --rm --env CI --volume "$PWD:/work" --workdir /work alpine:3.22 sh -ec '
            apk add gcc musl-dev go openjdk17-jdk maven py3-pip py3-pytest
            python3 -m pytest tests/dist/test_dist_host.py'
