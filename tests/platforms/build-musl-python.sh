#!/bin/sh
# Neither Debian nor conda-forge has a Python for musl. This builds, from the source archive $1, just
# enough of one to run the examples: for the processor $2, with the compiler $3, in the folder $4.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xf "$1" -C "$work" --strip-components=1
cd "$work"

cat > Modules/Setup.local <<'MODULES'
*static*
_datetime _datetimemodule.c
_struct _struct.c
binascii binascii.c
math mathmodule.c
MODULES
{
    ./configure --build=x86_64-cross-linux-gnu --host="$2-linux-musl" --prefix="$4" \
        --with-build-python=/usr/bin/python3.11 --with-pkg-config=no --disable-ipv6 \
        CC="$3" AR="$2-linux-gnu-ar" READELF="$2-linux-gnu-readelf" OPT="-Og -DNDEBUG" \
        ac_cv_file__dev_ptmx=no ac_cv_file__dev_ptc=no &&
        make -j"$(nproc)" python
} > log 2>&1 || { tail -n 30 log; exit 1; }

mkdir -p "$4/bin" "$4/lib" Lib/lib-dynload
rm -rf Lib/test
mv Lib "$4/lib/python3.11"
mv python "$4/bin/python"
