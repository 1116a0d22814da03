#!/bin/sh
# missing-packages.sh debian|fedora: names the packages that the build needs and this system lacks.
# Each line of libraries.txt has a header, and its package on each of the two.
set -eu
command -v pkg-config >/dev/null 2>&1 || printf ' %s' pkg-config
while read -r header debian fedora; do
    [ "$1" = debian ] && package=$debian || package=$fedora
    # shellcheck disable=SC2086 # each is a command's words
    echo "#include <$header>" | ${CC:-cc} ${CPPFLAGS:-} -E - >/dev/null 2>&1 || printf ' %s' "$package"
done <"$(dirname "$0")/libraries.txt"
