module pass_handshake (input logic valid_in, ready_in, output logic valid_out, ready_out);
  assign valid_out = valid_in;
  assign ready_out = ready_in;
endmodule
