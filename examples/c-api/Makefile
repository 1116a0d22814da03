# Builds gate.c against an installed libhwgate. If that is not in a standard place:
#
#   make PKG_CONFIG_PATH=PREFIX/lib/pkgconfig

PKG_CONFIG = PKG_CONFIG_PATH="$(PKG_CONFIG_PATH)" pkg-config

.PHONY: all clean

all: build/gate build/gate-static

build/gate: gate.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $< $(shell $(PKG_CONFIG) --cflags --libs hwgate) \
		-Wl,-rpath,$(shell $(PKG_CONFIG) --variable=libdir hwgate) -o $@

# libhwgate goes into the program; the libraries that it uses stay shared.
build/gate-static: gate.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $< \
		$(subst -lhwgate,-l:libhwgate.a,$(shell $(PKG_CONFIG) --static --cflags --libs hwgate)) -o $@

clean:
	rm -rf build
