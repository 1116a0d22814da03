# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: 1st  # expect-error[illegal-name]: the node name '1st'
  common:
    op: relu
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: fixed_relu
    verilog_parameters: {IN_SIZE: 2}
- name: b
  common:
    op: custom
    args:
      data_in_0: {from: 1st, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware:
    toolchain: INTERNAL_RTL
    module: my-block  # expect-error[illegal-name]: the module name
    interface: {data_in_0: {valid: in-valid}}  # expect-error[illegal-name]: the port name 'in-valid'
    instance: u/0  # expect-error[illegal-name]: the instance name
    verilog_parameters: {9WIDE: 1}  # expect-error[illegal-name]: the parameter name
- name: out
  common:
    op: output
    args:
      data_in_0: {from: b}
