# options: --no-rtl --profile mase-2023
version: 1
nodes:
- name: a
  common:
    op: placeholder
    results:
      data_out_0: {type: integer, precision: [8, 3], shape: [1, 8]}  # expect-error[mase-2023-restriction]: the type fixed, float or NA
- name: b
  common:
    op: placeholder
    results:
      data_out_0: {type: float, precision: [16], shape: [1, 8]}  # expect-error[mase-2023-restriction]: floats of 32 or 64 bits
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: fc
  common:
    op: linear
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      weight: {type: fixed, precision: [8, 3], shape: [8, 8]}
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 8]}  # expect-error[mase-2023-restriction]: turns fixed into float
  hardware:
    toolchain: EXTERNAL_RTL  # expect-error[mase-2023-restriction]: the toolchain INTERNAL, EXTERNAL or HLS
    module: block
    interface: {weight: {storage: URAM}}  # expect-error[mase-2023-restriction]: the storage BRAM
    verilog_parameters:
      MODE: FAST  # expect-error[mase-2023-restriction]: every parameter to be an integer
- name: relu
  common:
    op: relu
    args:
      data_in_0: {from: fc, type: float, precision: [32], shape: [1, 8]}  # expect-error[mase-2023-restriction]: linear and relu to be fixed point
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 8]}
  hardware:
    toolchain: HLS
    module: block
- name: split
  common:
    op: fork  # expect-error[mase-2023-restriction]: has the operator 'fork'
    args:
      data_in_0: {from: relu, type: float, precision: [32], shape: [1, 8]}
    results:
      data_out_0: {type: float, precision: [32], shape: [1, 8]}
      data_out_1: {type: float, precision: [32], shape: [1, 8]}  # expect-error[mase-2023-restriction]: at most one result
  hardware: {is_implicit: true}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: a}
      data_in_1: {from: b}
      data_in_2: {from: split}
      data_in_3: {from: split, from_result: data_out_1}
