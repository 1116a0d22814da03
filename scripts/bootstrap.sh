#!/bin/sh
# Installs what is missing, builds hwgate, and then runs an example or the tests.
set -eu
cd "$(dirname "$0")/.."

case "${1:-}" in
demo | check | fuzz | install-only) action=$1 ;;
*)
    echo "usage: scripts/bootstrap.sh demo | check | fuzz" >&2
    exit 2
    ;;
esac
shift

missing=
need_program() {
    command -v "$1" >/dev/null 2>&1 || missing="$missing $2"
}
need_header() {
    echo "#include <$1>" | "${CC:-cc}" -E - >/dev/null 2>&1 || missing="$missing $2"
}

need_program "${CC:-cc}" build-essential
need_program make make
need_program "${VERILATOR:-verilator}" verilator
need_program dot graphviz
missing="$missing$(sh scripts/missing-packages.sh debian)"
if [ "$action" != demo ]; then
    need_header cmocka.h libcmocka-dev
    need_program python3 python3
    need_program iverilog iverilog
    [ -d /usr/share/libonnx-testdata ] || missing="$missing libonnx-testdata"
fi
if [ "$action" = fuzz ]; then
    need_program clang-14 clang-14
    [ -d "$(clang-14 -print-runtime-dir 2>/dev/null)" ] || missing="$missing libclang-rt-14-dev"
fi
# Further arguments are programs to install too, each from the package of its own name.
for program in "$@"; do
    need_program "$program" "$program"
done

if [ -n "$missing" ]; then
    if ! command -v apt-get >/dev/null 2>&1; then
        echo "bootstrap: install your system's equivalents of these Debian packages:$missing" >&2
        exit 2
    fi
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # one word for each package
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

jobs=$(getconf _NPROCESSORS_ONLN)
case "$action" in
demo)
    make -s -j"$jobs"
    echo "\$ build/hwgate check examples/clean.yaml"
    build/hwgate check examples/clean.yaml
    printf '\n%s\n' "\$ build/hwgate check examples/faulty.yaml"
    status=0
    build/hwgate check examples/faulty.yaml || status=$?
    # The faults are the point of that one.
    [ "$status" -eq 1 ]
    ;;
check)
    make -s -j"$jobs" all test-programs
    make -s check
    ;;
fuzz)
    make -s -j"$jobs" fuzz
    ;;
esac
