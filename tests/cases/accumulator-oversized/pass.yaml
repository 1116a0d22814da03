version: 1
flow: finn
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8, 8, 4]}
- name: y
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 8, 8, 4]}
- name: add
  common:
    op: ElementwiseAdd_hls
    args:
      data_in_0: {from: x}
      data_in_1: {from: y}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      lhs_shape: [1, 8, 8, 4]
      rhs_shape: [1, 8, 8, 4]
      out_shape: [1, 8, 8, 4]
      lhs_dtype: UINT4
      rhs_dtype: UINT4
      out_dtype: UINT5
- name: sum
  common:
    op: GlobalAccPool_hls
    args:
      data_in_0: {from: add}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      NumChannels: 4
      PE: 1
      numInputVectors: [1, 8, 8]
      inputDataType: UINT5
- name: out
  common:
    op: output
    args:
      data_in_0: {from: sum}
