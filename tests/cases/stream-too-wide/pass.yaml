version: 1
flow: finn
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 64]}
- name: fc
  common:
    op: MVAU_hls
    args:
      data_in_0: {from: x}
      weight: {type: float32, shape: [64, 64]}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      MW: 64
      MH: 64
      PE: 16
      SIMD: 32
      inputDataType: INT4
      weightDataType: INT8
      outputDataType: INT32
      noActivation: 1
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
