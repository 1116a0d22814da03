# design.sv stands for your synthesis run. It is made only after a pass.
design.sv: design.checked
	cat rtl/*.sv > $@

design.checked: graph.yaml
	hwgate check graph.yaml --rtl rtl --top top --require all --stamp $@ --depfile $@.d

-include design.checked.d
