module scale_old #(
    parameter int GAIN = 1
) (
    input  logic [7:0] data_in_0[2],
    output logic [7:0] data_out_0[2],
    input  logic data_in_0_valid, data_out_0_ready,
    output logic data_in_0_ready, data_out_0_valid
);
  assign data_out_0 = data_in_0;
  assign {data_out_0_valid, data_in_0_ready} = {data_in_0_valid, data_out_0_ready};
endmodule
