module pick (
    input  logic [7:0] data_in_0, data_in_1,
    input  logic data_in_0_valid, data_in_1_valid, data_out_0_ready,
    output logic [7:0] data_out_0,
    output logic data_in_0_ready, data_in_1_ready, data_out_0_valid
);
  assign {data_out_0, data_out_0_valid} = {data_in_0, data_in_0_valid};
  assign data_in_0_ready = data_out_0_ready;
  assign data_in_1_ready = 1;
endmodule

module split (
    input  logic clk, rst,
    input  logic [7:0] data_in_0,
    input  logic data_in_0_valid, data_out_0_ready, data_out_1_ready,
    output logic [7:0] data_out_0, data_out_1,
    output logic data_in_0_ready, data_out_0_valid, data_out_1_valid
);
  logic [1:0] sent, done;
  assign done = sent | {data_out_1_ready, data_out_0_ready};
  assign {data_out_1, data_out_0, data_in_0_ready} = {data_in_0, data_in_0, &done};
  assign {data_out_1_valid, data_out_0_valid} = {2{data_in_0_valid}} & ~sent;
  always_ff @(posedge clk) sent <= !rst && data_in_0_valid && !data_in_0_ready ? done : 0;
endmodule
