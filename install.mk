# Installation and the source tarball. The Makefile includes this.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
INSTALL ?= install

HEADERS := $(wildcard include/hwgate/*.h)
SHARED_FILE := libhwgate.so.$(VERSION)
space := $() $()
for_pkg_config = $(subst $(space),\$(space),$(1))

# These are written into hwgate.pc, where a relative path, or a ~ that no shell expanded, is useless.
require_absolute = $(foreach name,PREFIX LIBDIR INCLUDEDIR DATADIR,\
	$(if $(filter /%,$(firstword $($(name))/)),,\
		$(error $(name) must be an absolute path, but is '$($(name))')))

.PHONY: install uninstall wheel dist distcheck

install: all
	@: $(require_absolute)
	$(INSTALL) -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" \
		"$(DESTDIR)$(INCLUDEDIR)/hwgate" "$(DESTDIR)$(MANDIR)/man1"
	$(INSTALL) -m 755 $(BUILD)/hwgate "$(DESTDIR)$(BINDIR)"
	$(INSTALL) -m 644 $(BUILD)/libhwgate.a "$(DESTDIR)$(LIBDIR)"
	$(INSTALL) -m 755 $(BUILD)/libhwgate.so "$(DESTDIR)$(LIBDIR)/$(SHARED_FILE)"
	ln -sf $(SHARED_FILE) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libhwgate.so"
	$(INSTALL) -m 644 $(HEADERS) "$(DESTDIR)$(INCLUDEDIR)/hwgate"
	$(INSTALL) -m 644 $(BUILD)/hwgate.1 "$(DESTDIR)$(MANDIR)/man1"
	@for stub in $(STUBS); do \
		$(INSTALL) -D -m 644 $$stub "$(DESTDIR)$(DATADIR)/hwgate/$$stub" || exit; done
	@printf '%s\n' \
		"prefix=$(call for_pkg_config,$(PREFIX))" \
		"libdir=$(call for_pkg_config,$(LIBDIR))" \
		"includedir=$(call for_pkg_config,$(INCLUDEDIR))" \
		"stubdir=$(call for_pkg_config,$(DATADIR))/hwgate/rtl" \
		'' \
		'Name: hwgate' \
		'Description: Checks a dataflow graph before Verilog is emitted from it' \
		'Version: $(VERSION)' \
		'Cflags: -I$${includedir}' \
		'Libs: -L$${libdir} -lhwgate' \
		'Libs.private: $(LIBS)' > "$(DESTDIR)$(LIBDIR)/pkgconfig/hwgate.pc"
	chmod 644 "$(DESTDIR)$(LIBDIR)/pkgconfig/hwgate.pc"

# Only what install wrote goes, and then hwgate's own folders if they are empty.
uninstall:
	@: $(require_absolute)
	rm -f "$(DESTDIR)$(BINDIR)/hwgate" "$(DESTDIR)$(MANDIR)/man1/hwgate.1"
	@for file in libhwgate.a libhwgate.so $(SONAME) $(SHARED_FILE) pkgconfig/hwgate.pc; do \
		rm -f "$(DESTDIR)$(LIBDIR)/$$file" || exit; done
	@for header in $(HEADERS:include/%=%); do rm -f "$(DESTDIR)$(INCLUDEDIR)/$$header" || exit; done
	@for stub in $(STUBS); do rm -f "$(DESTDIR)$(DATADIR)/hwgate/$$stub" || exit; done
	@for folder in "$(DESTDIR)$(INCLUDEDIR)/hwgate" "$(DESTDIR)$(DATADIR)/hwgate"; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete || exit; done

dist:
	sh scripts/dist.sh hwgate-$(VERSION) "$(DIST)"

wheel:
	sh scripts/build-wheel.sh dist

distcheck:
	$(PYTHON) -m unittest discover -s tests/install
