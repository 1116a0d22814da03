handshake.sv
