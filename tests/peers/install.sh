#!/bin/sh
# Installs the peers that the tests meet under $1: OpenSSL from conda-forge, and BoringSSL.
set -eu

for version in 3.3 3.5 4.0; do
    prefix="$1/openssl-$version"
    [ -x "$prefix/bin/openssl" ] ||
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "openssl=$version"
done

"$(dirname "$0")/build-from-crate.sh" "$1" boringssl
