# make             the program and the library, in $(BUILD)
# make check       the unit tests and the end-to-end cases
# make rtl-tests   just those of RTL sources and modules, for another $VERILATOR
# make races       two checks at once, under ThreadSanitizer
# make coverage    the lines of src/ that make check runs; fails under 90%
# make browser     the report's page, in Chromium
# make corpus      the real files in $(CORPUS) against their expected verdicts
# make bench       the benchmarks
# make fuzz        each reader, or $(ONLY), for $(FUZZ_SECONDS)
# make manual   docs/rules.md, from the rule table
# make lint        clang-format, clang-tidy, ShellCheck and the stubs
# make install     into $(DESTDIR)$(PREFIX); make uninstall removes it
# make wheel       a Python wheel that carries the program and its libraries, in dist/
# make dist        the source as $(DIST)
# make distcheck   builds that, installs it and tries the installation

BUILD ?= build
CORPUS ?= corpus
PYTHON ?= python3
OBJCOPY ?= objcopy
CFLAGS ?= -O2 -g

VERSION := $(shell sed -n 's/.*define HWGATE_VERSION "\(.*\)"/\1/p' include/hwgate/hwgate.h)
SONAME := libhwgate.so.1
DIST ?= hwgate-$(VERSION).tar.gz

PACKAGES := yaml-0.1 expat yajl libxxhash libarchive zlib
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wno-missing-field-initializers $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -iquote . $(shell pkg-config --cflags $(PACKAGES) 2>/dev/null)
COMPILE = $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(WARNINGS) $(SANITIZERS) -fPIC -fvisibility=hidden \
	$(CFLAGS) -MMD -MP
LINK = $(CC) $(SANITIZERS) $(CFLAGS) $(LDFLAGS)
# In a conda environment, iconv.h is that of a separate library.
ICONV := $(shell $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) -dM -E -include iconv.h -xc /dev/null 2>/dev/null | \
	grep -q _LIBICONV_VERSION && echo -liconv)
LIBS := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) $(ICONV) -lprotobuf-nanopb -lm

CLI_SOURCES := $(wildcard src/cli/*.c)
LIB_SOURCES := $(filter-out $(CLI_SOURCES),$(wildcard src/*/*.c src/*/*/*.c src/*/*/*/*.c))
TEST_SOURCES := $(wildcard tests/unit/test_*.c)
TEST_SUPPORT := $(filter-out $(TEST_SOURCES),$(wildcard tests/unit/*.c))
STUBS := $(sort $(wildcard rtl/*.svh rtl/*/*.sv))
TESTBENCH := $(sort $(wildcard testbench/*))
PAGE := $(sort $(wildcard src/picture/page/*))
RULE_EXAMPLES := $(wildcard tests/cases/*/fail.yaml tests/cases/*/pass.yaml tests/examples/*)
C_FILES := $(wildcard include/*/*.h src/*/*.[ch] src/*/*/*.[ch] src/*/*/*/*.[ch] tests/*/*.[ch] \
	testbench/*.[ch] examples/*/*.c scripts/*.c)

EMBEDDED := $(BUILD)/stubs.o $(BUILD)/testbench.o $(BUILD)/page.o $(BUILD)/rule_examples.o
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/%.o) $(EMBEDDED)
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: all test-programs check unit end-to-end rtl-tests races coverage browser corpus bench tidy lint format manual clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/hwgate $(BUILD)/libhwgate.a $(BUILD)/libhwgate.so $(BUILD)/hwgate.1

missing = $(shell CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' sh scripts/missing-packages.sh $(1))
$(BUILD)/has-libraries:
	$(if $(call missing,debian),$(error hwgate needs a C compiler and some libraries. \
		On Debian or Ubuntu: apt-get install$(call missing,debian). \
		On Fedora or RHEL: dnf install$(call missing,fedora)))
	@mkdir -p $(@D) && touch $@

$(BUILD)/%.o: %.c | $(BUILD)/has-libraries
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/stubs.c: scripts/embed.sh $(STUBS)
	@mkdir -p $(@D)
	sh scripts/embed.sh embedded_stubs rtl $(STUBS) > $@

$(BUILD)/testbench.c: scripts/embed.sh $(TESTBENCH)
	@mkdir -p $(@D)
	sh scripts/embed.sh embedded_testbench testbench $(TESTBENCH) > $@

$(BUILD)/page.c: scripts/embed.sh $(PAGE)
	@mkdir -p $(@D)
	sh scripts/embed.sh embedded_page src/picture/page $(PAGE) > $@

$(BUILD)/rule_examples.c: scripts/embed.sh scripts/rule-examples.sh $(RULE_EXAMPLES)
	sh scripts/rule-examples.sh $(BUILD)/rule-examples
	sh scripts/embed.sh embedded_rule_examples $(BUILD)/rule-examples $(BUILD)/rule-examples/* > $@

$(EMBEDDED): %.o: %.c
	$(COMPILE) -c $< -o $@

# One object with only the API visible, so that no inner name can clash with a user's.
$(BUILD)/libhwgate.a: $(LIB_OBJECTS)
	$(LD) -r $^ -o $(BUILD)/hwgate.o
	$(OBJCOPY) --localize-hidden $(BUILD)/hwgate.o
	$(AR) rcs $@ $(BUILD)/hwgate.o

# Debian's nanopb is an archive, whose names would otherwise be exported too.
$(BUILD)/libhwgate.so: $(LIB_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--exclude-libs,ALL $^ $(LIBS) -o $@
	ln -sf libhwgate.so $(@D)/$(SONAME)

$(BUILD)/hwgate: $(CLI_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/libhwgate.a
	$(LINK) $^ $(LIBS) -o $@

$(BUILD)/hwgate.1: $(BUILD)/hwgate scripts/help-to-man.awk docs/hwgate.1.in
	$< help all > $(BUILD)/help.txt
	awk -v version=$(VERSION) -f scripts/help-to-man.awk $(BUILD)/help.txt docs/hwgate.1.in > $@

$(TESTS): %: %.o $(TEST_SUPPORT:%.c=$(BUILD)/%.o) $(LIB_OBJECTS)
	$(LINK) $(WRAPPED) $^ $(LIBS) $$(pkg-config --libs cmocka) -pthread -o $@

$(BUILD)/tests/unit/test_out_of_memory: WRAPPED := -Wl,--wrap=arena_alloc_slowly \
	-Wl,--wrap=archive_read_next_header2

test-programs: $(TESTS)

check: unit end-to-end

unit: $(TESTS)
	@for test in $(TESTS); do $$test || exit 1; done

end-to-end: $(BUILD)/hwgate
	HWGATE=$(abspath $(BUILD)/hwgate) $(PYTHON) tests/end_to_end/run.py $(if $(ONLY),'$(ONLY)') $(EXCEPT:%=-%)

rtl-tests: $(BUILD)/hwgate
	HWGATE=$(abspath $(BUILD)/hwgate) $(PYTHON) tests/end_to_end/run.py rtl.test_ crosscheck.modules.

races:
	$(MAKE) BUILD=$(BUILD)/races SANITIZE=thread CFLAGS='-O0 -g1' $(BUILD)/races/tests/unit/test_threads
	TSAN_OPTIONS=halt_on_error=1 $(BUILD)/races/tests/unit/test_threads

coverage:
	[ ! -d $(BUILD)/coverage ] || find $(BUILD)/coverage -name '*.gcda' -delete
	$(MAKE) BUILD=$(BUILD)/coverage CFLAGS='-O0 --coverage -fprofile-update=atomic' check
	gcovr --filter src/ --fail-under-line 90 $(BUILD)/coverage/src

browser: $(BUILD)/hwgate
	HWGATE=$(abspath $(BUILD)/hwgate) $(PYTHON) -m unittest discover -s tests/end_to_end \
		-p 'browser_*.py' $(if $(ONLY),-k '$(ONLY)')

corpus: $(BUILD)/hwgate
	$(PYTHON) scripts/corpus.py $(BUILD)/hwgate $(CORPUS) $(if $(MASE_RTL),--mase-rtl $(MASE_RTL))

$(BUILD)/yaml_events: $(BUILD)/scripts/yaml_events.o
	$(LINK) $^ $$(pkg-config --libs yaml-0.1) -o $@

bench: $(BUILD)/hwgate $(BUILD)/yaml_events
	@status=0; for bench in scripts/bench_*.py; do \
		echo; $(PYTHON) $$bench $(BUILD)/hwgate || status=1; \
	done; exit $$status

# The analyser's own default, 225000 states for each function, takes half an hour.
TIDY_STATES ?= 10000
FILES ?= $(filter %.c,$(C_FILES))
tidy:
	printf '%s\n' $(FILES) | xargs -P "$$(nproc)" -I {} clang-tidy --quiet {} -- $(SOURCE_FLAGS) \
		-fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STATES)

lint: tidy
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck .ci/run scripts/*.sh
	scripts/lint-stubs.sh
	$(PYTHON) scripts/check_includes.py

format:
	clang-format -i $(C_FILES)

manual: $(BUILD)/hwgate
	$(BUILD)/hwgate rules --manual > $(BUILD)/rules.md
	mv $(BUILD)/rules.md docs/rules.md

clean:
	rm -rf $(BUILD)

include install.mk tests/fuzz/fuzz.mk

-include $(wildcard $(BUILD)/*/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/src/*/*/*/*.d)
