#!/bin/sh
# embed.sh ARRAY FOLDER FILE...: writes C source for an array that holds these files of the folder.
set -eu
array=$1
folder=$2
shift 2

echo '#include "base/embedded_file.h"'
number=0
for file in "$@"; do
    echo "static const unsigned char text${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done

echo "const struct embedded_file ${array}[] = {"
number=0
for file in "$@"; do
    echo "{\"${file#"$folder"/}\", {(const char *)text$number, sizeof text$number - 1}},"
    number=$((number + 1))
done
echo '{0}};'
