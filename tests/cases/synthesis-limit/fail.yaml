version: 1
flow: hls4ml
outputs: [fc]
nodes:
- name: x
  common:
    op: placeholder
    args:
      Backend: Vivado
      IOType: io_parallel
      result_t: ufixed<8,0>
    results:
      data_out_0: {type: "?", shape: [1, 5000]}
- name: fc
  common:
    op: Dense
    args:
      data_in_0: {from: x}
      weight: {type: "?", shape: [5000, 1]}
    results:
      data_out_0: {type: "?", shape: [1, 1]}
  hardware:
    verilog_parameters:
      n_in: 5000
      n_out: 1
      weight_t: fixed<16,6>
      accum_t: fixed<32,16>
      result_t: fixed<32,16>
      strategy: latency  # expect-error[synthesis-limit]: unrolls 5000 products
