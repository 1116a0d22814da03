version: 1
flow: finn
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 256]}
- name: fc
  common:
    op: MVAU_hls
    args:
      data_in_0: {from: x}
      weight: {type: float32, shape: [256, 256]}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      MW: 256
      MH: 256
      PE: 4
      SIMD: 4
      inputDataType: INT4
      weightDataType: INT4
      outputDataType: INT32
      noActivation: 1
      cycles_estimate: 65536
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
