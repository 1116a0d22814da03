#!/usr/bin/env bash
# Lints every stub in rtl/. VERILATOR names the executable.
set -euo pipefail
cd "$(dirname "$0")/../rtl"

# A black box reads no input, drives no output and ignores most of its parameters.
waivers=(-Wno-UNUSEDSIGNAL -Wno-UNDRIVEN -Wno-UNUSEDPARAM)

# Gives a usable width and tile to each named tensor, for stubs whose real defaults are -1 or 0.
set_tensors() {
    local tensor
    for tensor; do
        overrides+=("-G${tensor}_PRECISION_0=8" "-G${tensor}_PARALLELISM_DIM_"{0,1}"=2")
    done
}

status=0
for stub in */*.sv; do
    overrides=()
    case $stub in
    */fixed_hardswish.sv) set_tensors DATA_IN_0 DATA_OUT_0 ;;
    */norm.sv) set_tensors DATA_IN_0 WEIGHT DATA_OUT_0 ;;
    */fixed_gqa_wrapper.sv)
        set_tensors DATA_{IN,OUT}_0 {Q,K,V,O}_PROJECTION_WEIGHT
        overrides+=(-GDATA_{IN,OUT}_0_PARALLELISM_DIM_2=1)
        ;;
    sim/*_pkg.sv) continue ;;
    sim/*) overrides=(sim/hwgate_sim_pkg.sv) ;;
    esac
    if ! "${VERILATOR:-verilator}" --lint-only --assert -Wall "${waivers[@]}" -I. \
        ${overrides[@]+"${overrides[@]}"} "$stub"; then
        echo "lint-stubs: rtl/$stub failed" >&2
        status=1
    fi
done
exit "$status"
