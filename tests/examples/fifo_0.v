module fifo_0;
  Q_srl #(.depth(64), .width(16)) impl ();
endmodule
