# This workflow has never run: the project is not on GitHub. Only actionlint has checked it.
# A tag such as v0.2.0 makes a draft release of the files that passed. It sends nothing to a registry.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  # The one job that may write. It runs none of the project's code.
  publish:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: dist
      - name: Check that these are the files of the tag's version
        run: |
          test -e "pqhybrid-${GITHUB_REF_NAME#v}.cdx.json"
          sha256sum --check --strict SHA256SUMS
      - name: Pack the Go proxy, since a release holds no folders
        run: |
          tar --create --gzip --remove-files --sort=name --mtime=@0 --owner=0 --group=0 \
            --numeric-owner --file "pqhybrid-${GITHUB_REF_NAME#v}-goproxy.tar.gz" goproxy
          sha256sum pqhybrid* > SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
