version: 1
outputs: [x]
incomplete: true
defects:
- {rule: dangling-output, message: output 1 is tensor 9 of 2}
nodes:
- name: x
  common: {op: placeholder, results: {data_out_0: {type: float32, shape: [2]}}}
- name: broken
  incomplete: true
  defects:
  - {rule: dangling-input, message: it reads tensor 7 of 2, help: export it again, with: [x]}
  common: {op: "?", results: {data_out_0: "?"}}
