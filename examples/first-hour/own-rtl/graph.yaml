# What 'hwgate draft' writes for rtl/top.sv, with the types, shapes and lanes filled in.
version: 1
name: top
nodes:
- name: in
  common:
    op: placeholder
    results:
      data_out_0: &line {type: ufixed, precision: [8, 0], shape: [16]}
- name: split
  common:
    op: custom
    args: {data_in_0: {from: in}}
    results: {data_out_0: *line, data_out_1: *line}
  hardware:
    module: split
    instance: split
    interface:
      data_in_0: {port: in_data, lanes: 1}
      data_out_0: {port: a_data, lanes: 1}
      data_out_1: {port: b_data, lanes: 1}
- name: peak
  common:
    op: custom
    args: {data_in_0: {from: split}}
    results: {data_out_0: *line}
  hardware:
    module: line_peak
    instance: peak
    interface:
      data_in_0: {port: in_data, lanes: 1}
      data_out_0: {port: out_data, lanes: 1}
- name: diff
  common:
    op: custom
    args: {data_in_0: {from: peak}, data_in_1: {from: split, from_result: 1}}
    results: {data_out_0: *line}
  hardware:
    module: subtract
    instance: diff
    interface:
      data_in_0: {port: a_data, lanes: 1}
      data_in_1: {port: b_data, lanes: 1, fifo_depth: 8}
      data_out_0: {port: out_data, lanes: 1}
- name: out
  common: {op: output, args: {data_in_0: {from: diff}}}
