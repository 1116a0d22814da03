# Emits Verilog only from a graph that passes the check.
#
#   make                     checks clean.yaml, then emits
#   make GRAPH=faulty.yaml   stops at the check, and emits nothing
#
# Set EMIT to your compiler: a command that takes the graph and prints Verilog.

HWGATE ?= ../build/hwgate
GRAPH ?= clean.yaml
OUT ?= ../build/examples
EMIT ?= printf '// Stands in for the Verilog of %s\nmodule top;\nendmodule\n'

.DELETE_ON_ERROR:

# The old file goes first, so that a failed check cannot leave stale Verilog to be synthesised.
$(OUT)/$(basename $(notdir $(GRAPH))).sv: $(GRAPH)
	@mkdir -p $(@D) && rm -f $@
	$(HWGATE) check $<
	$(EMIT) $< > $@
