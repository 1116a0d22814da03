#!/bin/sh
# Writes C source that holds the given files of rtl/, for src/verilator/stubs.h.
set -eu

echo '#include "verilator/stubs.h"'
number=0
for file in "$@"; do
    echo "static const unsigned char text${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done

echo 'const struct embedded_file embedded_stubs[] = {'
number=0
for file in "$@"; do
    echo "{\"${file#rtl/}\", {(const char *)text$number, sizeof text$number - 1}},"
    number=$((number + 1))
done
echo '{0}};'
