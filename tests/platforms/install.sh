#!/bin/sh
# Installs what runs other platforms' programs on x86-64 Debian 12: some packages, which needs root
# the first time, and under $1 an Arm system, a Wine prefix and a Python for each platform.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
tools=$PWD

packages="qemu-user wine wine64 musl-tools openssl pkg-config python3.11 gcc-aarch64-linux-gnu
    libc6-dev-arm64-cross gcc-mingw-w64-x86-64-win32"
for package in $packages; do
    if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null)" != installed ]; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
    fi
done

# With package lists of its own, so that the system's gain no second architecture and no sources.
private_apt() {
    mkdir -p draft/lists/partial
    (cd draft && apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$PWD" \
        -o Dir::State="$PWD" -o Dir::State::Status=/dev/null "$@")
}
rm -rf draft

if [ ! -d arm64 ]; then
    arm="-o APT::Architecture=arm64 -o APT::Architectures=arm64"
    private_apt $arm update
    private_apt $arm download libc6 libgcc-s1 libssl3 openssl musl musl-dev
    for deb in draft/*.deb; do dpkg-deb --extract "$deb" draft/root; done
    # Debian counts on /lib being /usr/lib. Without this, gcc would link the static libc.
    cp draft/root/lib/aarch64-linux-musl/libc.so draft/root/usr/lib/aarch64-linux-musl
    mv draft/root arm64
    rm -rf draft
fi

if [ ! -d java-arm64 ]; then
    arm="-o APT::Architecture=arm64 -o APT::Architectures=arm64"
    private_apt $arm update
    private_apt $arm download openjdk-17-jre-headless libstdc++6 zlib1g
    for deb in draft/*.deb; do dpkg-deb --extract "$deb" draft/root; done
    # Its settings are links into /etc, which must lead to its own.
    find draft/root -lname '/etc/*' -exec sh -c 'ln -sfr "draft/root$(readlink "$1")" "$1"' sh {} ';'
    mv draft/root java-arm64
    rm -rf draft
fi

# gcc's settings for musl. Debian's unwinder needs glibc, so Rust's stands in for Alpine's.
musl_specs() {
    rustup --quiet target add "$1-unknown-linux-musl"
    unwinder=$(rustc --print target-libdir --target "$1-unknown-linux-musl")/self-contained/libunwind.a
    sed -e "s|/usr/|$2/usr/|g" -e "s|%:if-exists(libgcc_eh.a%s)|$unwinder libgcc.a%s|" \
        -e 's|-nostdlib|& --eh-frame-hdr|' "$2/usr/lib/$1-linux-musl/musl-gcc.specs" > "$1-musl.specs"
}
musl_specs x86_64 ""
musl_specs aarch64 "$tools/arm64"
rustup --quiet component add llvm-tools

for arch in x86_64 aarch64; do
    [ -e "python-$arch-musl/bin/python" ] && continue
    if [ ! -d draft ]; then
        mkdir draft
        apt-get indextargets --format 'deb-src $(REPO_URI) bookworm main' "Codename: bookworm" |
            sort -u > draft/sources.list
        set -- -o Dir::Etc::SourceList="$tools/draft/sources.list" -o Dir::Etc::SourceParts=-
        private_apt "$@" update
        private_apt "$@" source --tar-only --download-only python3.11
    fi
    rm -rf "python-$arch-musl"
    "$here/build-musl-python.sh" draft/python3.11_*.orig.tar.gz $arch \
        "$arch-linux-gnu-gcc -specs=$tools/$arch-musl.specs" "$tools/python-$arch-musl"
done
rm -rf draft

from_conda_forge() {
    [ -e "$1/.ready" ] && return
    rm -rf "$1"
    CONDA_OVERRIDE_GLIBC=2.36 CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --no-pyc \
        --prefix "$tools/$1" --channel conda-forge --platform "$2" "$3"
    touch "$1/.ready"
}
# The oldest Python that the wheels serve.
from_conda_forge python-x86-64 linux-64 python=3.10
from_conda_forge python-arm64 linux-aarch64 python=3.12
from_conda_forge python-windows win-64 python=3.12
from_conda_forge python-free-threaded linux-64 python-freethreading=3.14
from_conda_forge java-windows win-64 openjdk=17

prng=wine/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e $prng ]; then
    export WINEPREFIX="$tools/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
    wine wineboot --init
    wine winecfg -v win10
    wineserver --wait
    [ -e $prng ] ||
        x86_64-w64-mingw32-gcc -Wall -Wextra -Werror -shared "$here/wine_prng.c" -o $prng -lbcrypt
fi
