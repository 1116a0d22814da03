# Builds the programs that hwgate names. Verilator's makefile for the canary has the compiler and its flags.
include Vcanary.mk

.SECONDARY:
BENCH := run.c reference.c disturbances.c contents.c tables.c
COMPILE = $(CXX) $(CXXFLAGS) $(CPPFLAGS) -w -c

runtime.o:
	$(COMPILE) -O0 runtime.cpp

bench.o:
	$(CXX) -x c -std=gnu11 -O1 -fPIC -c main.c $(BENCH:%=-include %) -o $@

quick%.o: quick%.cpp
	$(COMPILE) -O0 $<

optimised%.o: optimised%.cpp
	$(COMPILE) -O1 $<

%.program: runtime.o %.o bench.o
	$(LINK) $(LDFLAGS) -s -Wl,--wrap=fopen $^ $(LDLIBS) -o $@
