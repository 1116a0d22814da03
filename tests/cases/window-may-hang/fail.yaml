version: 1
flow: finn
nodes:
- name: x
  common: {op: placeholder, results: {data_out_0: {type: float32, shape: [1, 2, 2, 16]}}}
- name: it
  common:
    op: ConvolutionInputGenerator_rtl
    args:
      data_in_0: {from: x}
    results: {data_out_0: "?"}
  hardware:
    verilog_parameters:
      IFMChannels: 16
      IFMDim: [2, 2]
      ConvKernelDim: [2, 2]
      Stride: [1, 1]
      depthwise: 1
      SIMD: 1  # expect-warning[window-may-hang]: counts to 78 in a signed counter that ends at 63
      inputDataType: INT4
      outputDataType: INT4
- name: y
  common: {op: output, args: {data_in_0: {from: it}}}
