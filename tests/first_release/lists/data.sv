module pass_data #(parameter int W = 1) (input logic [W-1:0] a, output logic [W-1:0] b);
  assign b = a;
endmodule
