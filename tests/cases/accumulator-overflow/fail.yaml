version: 1
flow: finn
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 16]}
- name: fc
  common:
    op: MVAU_hls
    args:
      data_in_0: {from: x}
      weight: {type: float32, shape: [16, 16]}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      MW: 16
      MH: 16
      PE: 4
      SIMD: 4
      inputDataType: INT4
      weightDataType: INT4
      outputDataType: INT32
      noActivation: 1
      accDataType: INT8  # expect-error[accumulator-overflow]: the sums of 'fc' run from -112 to 128
      weight_sums: [[-16, 0]]
- name: out
  common:
    op: output
    args:
      data_in_0: {from: fc}
