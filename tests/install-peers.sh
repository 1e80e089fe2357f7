#!/bin/sh
# Installs the OpenSSL releases that the tests and benchmarks meet, from conda-forge, under $1.
set -eu

for version in 3.3 3.5 4.0; do
    prefix="$1/openssl-$version"
    [ -x "$prefix/bin/openssl" ] ||
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "openssl=$version"
done
