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
      data_out_0: {type: "?", shape: [1, 3]}
- name: fc
  common:
    op: Dense
    args:
      data_in_0: {from: x}
      weight: {type: "?", shape: [3, 1], data: [0.01, 0.02, 0.5]}
    results:
      data_out_0: {type: "?", shape: [1, 1]}
  hardware:
    verilog_parameters:
      n_in: 3
      n_out: 1
      weight_t: fixed<12,2>
      accum_t: fixed<32,16>
      result_t: fixed<32,16>
