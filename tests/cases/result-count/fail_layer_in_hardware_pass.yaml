# options: --no-rtl --pass hardware
version: 1
flow: finn
nodes:
- name: x
  common: {op: placeholder, results: {data_out_0: {type: float32, shape: [1, 16]}}}
- name: MVAU_hls_0  # expect-error[result-count]
  common:
    op: MVAU_hls
    args: {data_in_0: {from: x}, weight: {type: float32, shape: [16, 16]}}
    results: {}
  hardware:
    verilog_parameters: {MW: 16, MH: 16, PE: 2, SIMD: 2, noActivation: 1,
                         inputDataType: INT4, weightDataType: INT4, outputDataType: INT32}
