#!/bin/sh
# rule-examples.sh FOLDER: fills it with three files for each rule, for `hwgate explain` to show.
# RULE.command has hwgate's arguments, RULE.faulty the files that they name, and RULE.diff the cure.
set -eu
out=$1
work=$out/work
rm -rf "$out"

begin() {
    rm -rf "$work"
    mkdir -p "$work/faulty" "$work/corrected"
}

# finish RULE CHANGED_FILE ARGUMENTS
finish() {
    printf '%s' "$3" >"$out/$1.command"
    case " $3 " in *" $2 "*) shown=$3 ;; *) shown="$3 $2" ;; esac
    for word in $shown; do
        if [ -f "$work/faulty/$word" ]; then
            printf '\n%s:\n' "$word"
            sed 's/^./    &/' "$work/faulty/$word"
        fi
    done >"$out/$1.faulty"
    diff -u -L "$2" -L "$2" "$work/faulty/$2" "$work/corrected/$2" >"$out/$1.diff" || [ $? -eq 1 ]
}

without_expectations() {
    sed -e '/^# options:/d' -e 's/ *# expect-.*//' "$1"
}

for faulty in tests/cases/*/fail.yaml; do
    folder=${faulty%/*}
    [ -f "$folder/pass.yaml" ] || continue
    begin
    without_expectations "$faulty" >"$work/faulty/graph.yaml"
    without_expectations "$folder/pass.yaml" >"$work/corrected/graph.yaml"
    finish "${folder##*/}" graph.yaml "check$(sed -n 's/^# options://p' "$faulty") graph.yaml"
done

sed -e '/^#/d' -e '/^$/d' -e 's/ | /|/g' tests/examples/faults.txt |
    while IFS='|' read -r rule arguments file fault; do
        begin
        cp tests/examples/* "$work/faulty"
        mv "$work/faulty/$file" "$work/corrected"
        sed "$fault" "$work/corrected/$file" >"$work/faulty/$file"
        finish "$rule" "$file" "$arguments"
    done
rm -rf "$work"
