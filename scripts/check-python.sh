#!/bin/sh
# Lints and type-checks the repository's Python, then installs the package and tests it.
#   HWGATE        the program (default: build/hwgate)
#   HWGATE_TOOLS  where the environments are made and kept (default: build/tools)
#   PYTHON        an interpreter that has torch, to use in place of one from conda-forge
set -eu

absolute() {
    case "$1" in
    /*) echo "$1" ;;
    *) echo "$PWD/$1" ;;
    esac
}
fail() {
    echo "check-python: $1" >&2
    exit 2
}

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$(absolute "${HWGATE_TOOLS:-$root/build/tools}")
program=$(command -v "${HWGATE:-$root/build/hwgate}") || fail "no hwgate: run make, or set HWGATE"
HWGATE=$(absolute "$program")
export HWGATE

# On Linux, PyPI's torch cannot be imported without gigabytes of CUDA; this one takes 200 MB.
install_torch() {
    command -v micromamba >/dev/null || fail "install micromamba, or set PYTHON to one with torch"
    micromamba create -y -q -p "$tools/torch" -c conda-forge \
        python=3.11 'pytorch=*=cpu_generic*' numpy
}

venv=$tools/python
python=$venv/bin/python
# The checkers are pinned, since a new release brings new complaints.
packages="ruff==0.17.8 mypy==2.5.0 hatchling pytest onnx hls4ml==1.3.1 PyYAML types-PyYAML"
base=${PYTHON:-$tools/torch/bin/python}
if [ "$(cat "$venv/recipe" 2>/dev/null)" != "$base $packages" ]; then
    [ -n "${PYTHON:-}" ] || "$base" -c 'import torch' 2>/dev/null || install_torch
    "$base" -m venv --clear --system-site-packages "$venv"
    # shellcheck disable=SC2086 # one word for each package
    "$python" -m pip install -q --no-compile $packages
    echo "$base $packages" >"$venv/recipe"
fi

cd "$root"
"$python" -m ruff check .
"$python" -m ruff format --check .
"$python" -m mypy --strict python/hwgate python/build_hook.py scripts/*.py

# What follows sees the package as a user does: installed, with nothing of the source tree.
HWGATE_BUILD=$(dirname "$HWGATE") "$python" -m pip install -q --force-reinstall --no-deps .
# One at a time, since two examples may have files of the same name.
find examples -name '*.py' -exec sh -c \
    'for file; do "$0" -m mypy --strict "$file" || exit; done' "$python" {} +
"$python" -m pytest -q
