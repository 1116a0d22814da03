# libFuzzer needs clang, and the library compiled for it, so `make fuzz` builds in a folder of its own.

FUZZ_CC ?= clang-14
FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_REPLACED := file_read file_try_read folder_walk process_locate process_run

.PHONY: fuzz fuzzer

$(BUILD)/fuzzer: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c)) $(LIB_OBJECTS)
	$(LINK) -fsanitize=fuzzer $(FUZZ_REPLACED:%=-Wl,--wrap=%) $^ $(LIBS) -o $@

fuzzer:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' SANITIZE=address,undefined,fuzzer-no-link \
		CFLAGS='-O1 -g -fno-sanitize-coverage=trace-cmp' $(FUZZ_BUILD)/fuzzer

fuzz: fuzzer $(BUILD)/hwgate
	HWGATE=$(abspath $(BUILD)/hwgate) $(PYTHON) tests/fuzz/fuzz.py $(FUZZ_BUILD) $(FUZZ_SECONDS) $(ONLY)
