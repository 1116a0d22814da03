#!/bin/sh
# dist.sh FOLDER TARBALL: packs the source below FOLDER. The same source gives the same bytes.
set -eu
folder=$1
tarball=$2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch" "$tarball.part"' EXIT

if git ls-files --error-unmatch Makefile >/dev/null 2>&1; then
    git ls-files -z >"$scratch/files"
    changed=$(git log -1 --format=%ct)
else
    # An unpacked tarball: all that it holds, less what building and testing leave behind.
    find . \( -name build -o -name .git -o -name __pycache__ -o -name '.*_cache' \
        -o -name 'hwgate-*.tar.gz' \) -prune -o ! -type d -printf '%P\0' >"$scratch/files"
    changed=$(date -r Makefile +%s)
fi

LC_ALL=C sort -z -o "$scratch/files" "$scratch/files"
tar --create --file "$scratch/source.tar" --format=gnu --transform "s,^,$folder/,S" \
    --mtime "@${SOURCE_DATE_EPOCH:-$changed}" --owner=0 --group=0 --numeric-owner \
    --mode=u+w,go=u,go-w,a-s --hard-dereference --null --files-from "$scratch/files"
gzip -9 --no-name <"$scratch/source.tar" >"$tarball.part"
mv "$tarball.part" "$tarball"
