/* Puts one of Verilator's classes behind struct model. */
#ifndef HWGATE_TESTBENCH_VERILATED_MODEL_HPP
#define HWGATE_TESTBENCH_VERILATED_MODEL_HPP

#include "model.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

struct SeededContext : VerilatedContext {
    SeededContext()
    {
        static const char *program[] = {"bench"};
        commandArgs(1, program);
        randSeed(1);
        threads(1);
        traceEverOn(VM_TRACE);
    }
};

template <class Top> struct VerilatedTop : model {
    SeededContext context;
    Top top{&context};
#if VM_TRACE
    VerilatedVcdC waveform;
#endif

    explicit VerilatedTop(const char *trace)
    {
        clocks = &top.clocks;
        driven = &top.driven[0];
        seen = &top.seen[0];
        state = top.rootp->vlSymsp;
        state_size = sizeof *top.rootp->vlSymsp;
        eval = step;
        destroy = [](model *m) { delete enter(m); };
#if VM_TRACE
        if (trace) {
            top.trace(&waveform, 99);
            waveform.open(trace);
        }
#endif
    }

    /* Several models live at once, and Verilator's library works on the thread's context. */
    static VerilatedTop *enter(model *m)
    {
        auto *self = static_cast<VerilatedTop *>(m);
        Verilated::threadContextp(&self->context);
        return self;
    }

    static void step(model *m)
    {
        VerilatedTop *self = enter(m);
        self->top.eval();
        /* Later ones may rest on what the module assumes of its input. */
        self->context.assertOn(false);
#if VM_TRACE
        if (self->waveform.isOpen())
            self->waveform.dump(self->context.time());
#endif
        self->context.timeInc(1);
    }
};

#endif
