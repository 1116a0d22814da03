# graph.json -> build/top.sv -> build/design.sv, the one file that goes to synthesis.
# Each step runs only if hwgate finds that what it starts from agrees.

HWGATE ?= ../../build/hwgate
PYTHON ?= python3

# The package comes before the modules that use it.
SOURCES := rtl/sample_pkg.sv $(wildcard rtl/axis_*.sv) rtl/plumbing.sv
HEADERS := $(wildcard rtl/include/*.svh)

.PHONY: clean
.DELETE_ON_ERROR:

build/design.sv: build/top.checked
	sed '/^`include/d' $(HEADERS) $(SOURCES) build/top.sv > $@

build/top.checked: build/top.sv
	@rm -f build/design.sv
	"$(HWGATE)" check graph.json --rtl rtl --top build/top.sv --stamp $@ --depfile $@.d

build/top.sv: build/graph.checked emit_top.py
	$(PYTHON) emit_top.py graph.json > $@

build/graph.checked: graph.json
	@mkdir -p $(@D) && rm -f build/design.sv
	"$(HWGATE)" check graph.json --rtl rtl --stamp $@ --depfile $@.d

# All that each check read, so that any change to the RTL makes it run again.
-include build/graph.checked.d build/top.checked.d

clean:
	rm -rf build
