# options: --no-rtl
version: 1
nodes: []  # expect-error[invalid-field]: a list of one node or more
