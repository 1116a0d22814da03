version: 1
flow: hls4ml
outputs: [pool]
nodes:
- name: x
  common:
    op: placeholder
    args:
      Backend: Vitis
      IOType: io_stream
      result_t: ufixed<8,0>
    results:
      data_out_0: {type: "?", shape: [1, 6, 6, 2]}
- name: pool
  common:
    op: Pooling2D
    args:
      data_in_0: {from: x}
    results:
      data_out_0: {type: "?", shape: [1, 2, 2, 2]}
  hardware:
    verilog_parameters:
      pool_op: Max
      pool_height: 3
      pool_width: 3
      stride_height: 2
      stride_width: 2  # expect-error[unsupported-layer]: must be equal in io_stream
      accum_t: fixed<16,6>
      result_t: fixed<16,6>
