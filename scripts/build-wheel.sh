#!/bin/sh
# build-wheel.sh FOLDER: writes a wheel there that carries the program and the libraries that it links.
# It runs wherever glibc is as new as the one that the compiler and those libraries were built for.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"${PYTHON:-python3}" -m venv "$scratch/tools"
PATH=$scratch/tools/bin:$PATH
pip install -q --no-compile auditwheel patchelf hatchling wheel
pip wheel -q --no-deps --no-build-isolation -w "$scratch/plain" .
wheel unpack -d "$scratch/unpacked" "$scratch"/plain/*.whl
package=$(echo "$scratch"/unpacked/*/hwgate)

# auditwheel would leave out zlib, expat and the C++ runtime, which slim containers lack.
mkdir "$package/lib"
ldd "$package/bin/hwgate" | sed -n 's/^.* => \(.*\) (0x.*/\1/p' |
    grep -Ev '/(lib(c|m|dl|rt|pthread)\.so|ld-linux)[^/]*$' |
    while read -r library; do
        cp -L "$library" "$package/lib"
        patchelf --set-rpath "\$ORIGIN" "$package/lib/${library##*/}"
    done
patchelf --set-rpath "\$ORIGIN/../lib" "$package/bin/hwgate"
wheel pack -d "$scratch" "$package/.."
auditwheel repair -w "$out" "$scratch"/*.whl # names the oldest glibc that it runs on
