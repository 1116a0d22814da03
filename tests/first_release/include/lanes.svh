`define LANES 2
