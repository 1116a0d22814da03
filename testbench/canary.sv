// hwgate must find the C++ in what Verilator makes of this, or it runs nobody's RTL.
module canary;
  initial $c("/* embedded */");
endmodule
