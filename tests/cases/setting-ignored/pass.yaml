version: 1
flow: hls4ml
outputs: [fc]
nodes:
- name: x
  common:
    op: placeholder
    args:
      Backend: Vitis
      IOType: io_parallel
      result_t: ufixed<8,0>
    results:
      data_out_0: {type: "?", shape: [1, 2]}
- name: fc
  common:
    op: Dense
    args:
      data_in_0: {from: x}
      weight: {type: "?", shape: [2, 1], data: [0.5, 0.25]}
    results:
      data_out_0: {type: "?", shape: [1, 1]}
  hardware:
    verilog_parameters:
      n_in: 2
      n_out: 1
      weight_t: fixed<16,6>
      accum_t: fixed<32,16>
      result_t: fixed<32,16>
      Strategy: Resource
