/* Verilator's library, with every way of ending a run handed to the bench. */
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_USER_FATAL

#include "model.h"
#include "verilated.cpp"
#include "verilated_threads.cpp"
#if VM_TRACE
#include "verilated_vcd_c.cpp"
#endif

void vl_finish(const char *file, int line, const char *)
{
    bench_stop(file, line, "$finish");
}

void vl_stop(const char *file, int line, const char *)
{
    if (Verilated::threadContextp()->time() == 0)
        bench_note_failed_check(file, line);
    else
        bench_stop(file, line, "$error, $fatal or $stop");
}

void vl_fatal(const char *file, int line, const char *, const char *message)
{
    bench_stop(file, line, message);
}

double sc_time_stamp()
{
    return 0;
}
