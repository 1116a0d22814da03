# graph.json -> build/top.sv -> build/design.sv, the one file that goes to synthesis.
# Each step runs only if hwgate finds that what it starts from agrees.

HWGATE ?= ../../build/hwgate
PYTHON ?= python3

# The package comes before the modules that use it.
SOURCES := rtl/sample_pkg.sv $(wildcard rtl/axis_*.sv) rtl/plumbing.sv
HEADERS := $(wildcard rtl/include/*.svh)

.PHONY: clean
.DELETE_ON_ERROR:

build/design.sv: build/top.sv
	"$(HWGATE)" check graph.json --rtl rtl --top $<
	sed '/^`include/d' $(HEADERS) $(SOURCES) $< > $@

build/top.sv: graph.json emit_top.py $(SOURCES) $(HEADERS)
	"$(HWGATE)" check graph.json --rtl rtl
	@mkdir -p $(@D)
	$(PYTHON) emit_top.py graph.json > $@

clean:
	rm -rf build
