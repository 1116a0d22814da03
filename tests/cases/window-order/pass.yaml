version: 1
flow: finn
nodes:
- name: x
  common:
    op: placeholder
    results:
      data_out_0: {type: float32, shape: [1, 5, 5, 16]}
- name: window
  common:
    op: ConvolutionInputGenerator_rtl
    args:
      data_in_0: {from: x}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      IFMChannels: 16
      IFMDim: [5, 5]
      OFMDim: [3, 3]
      ConvKernelDim: [3, 3]
      Stride: [1, 1]
      Dilation: [1, 1]
      SIMD: 2
      depthwise: 1
      inputDataType: INT4
      outputDataType: INT4
- name: pool
  common:
    op: Pool_hls
    args:
      data_in_0: {from: window}
    results:
      data_out_0: "?"
  hardware:
    verilog_parameters:
      Channels: 16
      KernelSize: [3, 3]
      OutImgDims: [3, 3]
      PE: 2
      Function: MaxPool
      InputDataType: INT4
      OutputDataType: INT4
- name: out
  common:
    op: output
    args:
      data_in_0: {from: pool}
