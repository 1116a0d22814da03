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
pip install -q --no-compile auditwheel patchelf hatchling
pip wheel -q --no-deps --no-build-isolation -w "$scratch/plain" .
auditwheel repair -w "$out" "$scratch"/plain/*.whl
