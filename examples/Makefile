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

DESIGN := $(OUT)/$(basename $(notdir $(GRAPH)))

.DELETE_ON_ERROR:

$(DESIGN).sv: $(DESIGN).checked
	$(EMIT) $(GRAPH) > $@

# The old Verilog goes first, so that a failed check cannot leave it to be synthesised.
$(DESIGN).checked: $(GRAPH) $(wildcard hwgate.yaml)
	@mkdir -p $(@D) && rm -f $(DESIGN).sv
	$(HWGATE) check $(GRAPH) --stamp $@ --depfile $@.d

-include $(DESIGN).checked.d
