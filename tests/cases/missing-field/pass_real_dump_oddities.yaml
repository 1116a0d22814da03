# The oddities of MASE's dumps, in its own spellings.
# options: --no-rtl
version: 1
nodes:
- name: mask
  common:
    mase_type: placeholder
    mase_op: placeholder
    args: {}
    results:
      data_out_0: {type: model_specific_input, shape: null, torhc_dtype: null}
- name: x
  common:
    mase_op: placeholder
    results:
      data_out_0: {type: float, precision: [32], shape: [2, 8], torch_dtype: torch.float32}
- name: size  # a result that is no tensor has no precision
  common:
    mase_op: size
    args:
      self: {from: x}
    results:
      data_out_0: {type: <class 'int'>, shape: [1]}
- name: view  # a method's numbers are its data_in_K
  common:
    mase_op: view
    results:
      data_out_0: {type: float, precision: [32], shape: [4, 4]}
    args:
      data_in_0: {type: <class 'int'>, precision: [32], shape: [1], torch_dtype: null}
      data_in_1: {type: fixed, precision: [8, 3], shape: [1]}
      self: {from: x}
  software: {}
- name: plus_one  # an operand with no producer
  common:
    mase_op: add
    args:
      data_in_0: {from: view, type: float, precision: [32], shape: [4, 4]}
      data_in_1: {type: <class 'int'>, precision: [32], shape: [1]}
    results:
      data_out_0: {type: float, precision: [32], shape: [4, 4]}
- name: twice  # two args from one producer
  common:
    mase_op: add
    args:
      data_in_0: {from: plus_one, type: float, precision: [32], shape: [4, 4]}
      data_in_1: {from: plus_one, type: float, precision: [32], shape: [4, 4]}
    results:
      data_out_0: {type: float, precision: [32], shape: [4, 4]}
- name: cat  # one entry for the whole list
  common:
    mase_op: cat
    args:
      data_in_0: {from: [view, twice], type: float, precision: [32], shape: [2]}
      dim: {type: <class 'int'>, precision: [32], shape: null}
    results:
      data_out_0: {type: float, precision: [32], shape: [8, 4]}
- name: fc
  common:
    mase_op: linear
    args:
      data_in_0: {from: cat, type: float, precision: [32],
        shape: [8, 4]}
      weight: {from: null, type: float, precision: [32], shape: [2, 4]}
      bias: {from: null, type: float, precision: [32], shape: [1, 2]}
      inplace: false
      MODE: FAST
      unused: null
    results:
      data_out_0: {type: float, precision: [32], shape: [8, 2]}
- name: output  # its one result repeats the last node's
  common:
    mase_op: output
    args:
      data_in_0: {from: twice}
      data_in_1: {from: fc}
    results:
      data_out_0: {type: float, precision: [32], shape: [8, 2]}
