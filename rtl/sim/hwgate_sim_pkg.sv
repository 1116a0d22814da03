// What the behavioural stubs share. Their figures are read when the run starts, so one build serves
// every graph that is wired the same way.
package hwgate_sim_pkg;
  // The number of frames, the place where each stub's figures start, and then those figures.
  import "DPI-C" pure function longint figure_at(input int place);

  // The figures of a block. A source, a sink and a FIFO have the first three, and the initial beats.
  localparam int BeatsIn = 0, BeatsOut = 1, Holds = 2, Cycles = 3, CatchUp = 4, Latency = 5;
  localparam int NeedSize = 6, Need = 7, Initial = 3;
  // Those of its need, and then of its room. With -1 loops, a table follows in their place.
  localparam int First = 0, LoopCount = 1, Loops = 2;
  // Those of each of its loops.
  localparam int Count = 0, Stride = 1, Before = 2, End = 3, Step = 4, LoopSize = 5;

  function automatic longint figure_of(int id, int figure);
    /*verilator no_inline_task*/
    return figure_at(int'(figure_at(1 + id)) + figure);
  endfunction

  // The input beats that output k needs, or that there is room for while it waits. Both count across
  // frames, and k from 0. The last outputs of a frame make room for the first inputs of the next.
  function automatic longint beats_for(int id, longint k, bit is_room);
    /*verilator no_inline_task*/
    int at = int'(figure_at(1 + id)) + Need + (is_room ? int'(figure_of(id, NeedSize)) : 0);
    longint in = figure_of(id, BeatsIn), out = figure_of(id, BeatsOut);
    longint earlier = k / out * in, rest = k % out, need = 0;
    int loops = int'(figure_at(at + LoopCount));
    if (loops < 0) return earlier + figure_at(at + Loops + int'(rest));
    if (loops == 0) begin
      need = figure_at(at + First) + rest * in / out;
      return earlier + (!is_room && need > in ? in : need);
    end
    for (int loop = at + Loops; loop < at + Loops + loops * LoopSize; loop += LoopSize) begin
      longint step = rest / figure_at(loop + Step) - figure_at(loop + Before);
      if (step < 0) return earlier + need;
      if (step >= figure_at(loop + Count)) return earlier + need + figure_at(loop + End);
      need += step * figure_at(loop + Stride);
      rest %= figure_at(loop + Step);
    end
    return earlier + need + figure_at(at + First);
  endfunction

  // A stub has a register where the real block has none, so it takes what its output needs.
  function automatic longint most_taken(int id, longint k);
    /*verilator no_inline_task*/
    longint need = beats_for(id, k, 0), room = beats_for(id, k, 1) + figure_of(id, Holds);
    return room > need ? room : need;
  endfunction

  // One line for each stub, once nothing moves any more.
  function automatic void report(int id, longint taken, longint given, bit ready, bit valid,
                                 longint peak, longint frame_cycles);
    /*verilator no_inline_task*/
    $display("stub %0d %0d %0d %0d %0d %0d %0d", id, taken, given, ready, valid, peak,
             frame_cycles);
  endfunction
endpackage
