lists/data.sv
