# x.to(x.dtype)
# options: --no-rtl
version: 1
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: dtype
  common:
    mase_op: getattr
    args:
      data_in_0: {from: x, type: fixed, precision: [8, 3], shape: [1, 8]}
      data_in_1: {type: fixed, precision: [8, 3], shape: [0]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1]}
- name: to
  common:
    mase_op: to
    args:
      self: {from: x}
      dtype: {from: dtype, type: fixed, precision: [8, 3], shape: [0]}
    results:
      data_out_0: {type: fixed, precision: [8, 3], shape: [1, 8]}
- name: out
  common:
    op: output
    args:
      data_in_0: {from: to}
