# options: --no-rtl
version: 1
flow: mase
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: to_q  # expect-error[mase-misread-name]: MASE takes 'to_q' for a call of 'to', which needs no hardware, though it is relu
  common:
    op: relu
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
  hardware: {is_implicit: true}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: to_q}
