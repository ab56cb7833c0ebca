# make            builds build/clarray.so and the C libraries
# make install    PREFIX=dir, DESTDIR=dir
# make demo       FILE=recording.wav; installs missing system packages first
# make test       SPEC=files or folders; installs missing system packages first
# make spec       as `test`, but installs nothing
# make bench      ONLY=patterns; see bench/README.md
# make sort-huge  sorts more than 2^31 elements, on a device with 64 GiB
# make select-huge  selects from more than 2^32 elements, on a device with 48 GiB
# make differential  PROGRAMS=count; random programs against NumPy 2
# make dieharder  TESTS=numbers or all; see docs/random.md
# make lint       FILES=...; installs missing tools first
# make format     FILES=...

VERSION = 0.1.0
PREFIX ?= /usr/local
LUA_LIBDIR ?= $(PREFIX)/lib/lua/5.4
LUA_SHAREDIR ?= $(PREFIX)/share/lua/5.4

CFLAGS ?= -O2 -g
LUA ?= lua5.4
ifeq ($(origin LUA_CFLAGS), undefined)
LUA_CFLAGS := $(shell pkg-config --cflags lua5.4 2>/dev/null)
endif
LUA_LIBS ?= $(shell pkg-config --libs lua5.4)

PROJECT_CFLAGS = -std=gnu11 -Wall -Wextra -fPIC -Isrc $(LUA_CFLAGS) -D_GNU_SOURCE \
  -DCL_TARGET_OPENCL_VERSION=120 $(CPPFLAGS)
COMPILE = $(CC) $(PROJECT_CFLAGS) $(CFLAGS)
# Drivers keep threads that outlive a lua_State, so the library is never unloaded.
LINK_LIBRARY = $(CC) -shared -Wl,-z,nodelete $(LDFLAGS)
LIBS = -lclFFT -lOpenCL -lm -ldl -pthread

find = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
OBJECTS := $(patsubst %.c,build/%.o,$(call find,src,*.c)) build/embedded.o
EMBEDDED := $(call find,kernels,*.cl) $(call find,lua,*.lua)

# A C file in spec/ is a Lua module if it defines `int luaopen_...`, and otherwise a program.
# spec/a/b.c gives the module "spec.a.b", or the program build/spec/a/b.
SPEC_SOURCES := $(call find,spec,*.c)
SPEC_MODULES := $(shell grep -l '^int luaopen_.*{' $(SPEC_SOURCES) /dev/null)
SPEC_BINARIES := $(SPEC_MODULES:%.c=build/%.so) \
  $(patsubst %.c,build/%,$(filter-out $(SPEC_MODULES),$(SPEC_SOURCES)))
GERMAN_LOCALE := $(if $(wildcard /usr/share/i18n/locales/de_DE),build/locale/de_DE.UTF-8)

# The scripts probe for what this build will use.
TOOLS = CC='$(CC)' LUA='$(LUA)' PROJECT_CFLAGS='$(PROJECT_CFLAGS)' LDFLAGS='$(LDFLAGS)'
# A second make sees the packages that were installed after this one started.
MAKE_AGAIN = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))

.PHONY: all install install-module demo test spec bench differential sort-huge select-huge dieharder test-install lint format clean FORCE
.DELETE_ON_ERROR:

all: build/clarray.so build/libclarray.so build/libclarray.a

build/clarray.so: $(OBJECTS) build/inputs
	$(LINK_LIBRARY) -o $@ $(OBJECTS) $(LIBS)

build/libclarray.so: $(OBJECTS) build/inputs
	$(LINK_LIBRARY) -Wl,-soname,libclarray.so -o $@ $(OBJECTS) $(LIBS)

build/libclarray.a: $(OBJECTS) build/inputs
	rm -f $@ && $(AR) qcs $@ $(OBJECTS)

build/%.o: %.c | build/packages-found
	@mkdir -p $(@D)
	$(COMPILE) -fvisibility=hidden -MMD -MP -c -o $@ $<

build/embedded.o: $(EMBEDDED) scripts/embed build/inputs | build/packages-found
	scripts/embed $(EMBEDDED) | $(COMPILE) -fvisibility=hidden -x c -c -o $@ -

# Changes when a file is added or removed, which no file's time would show.
build/inputs: FORCE
	@mkdir -p $(@D)
	@echo $(OBJECTS) $(EMBEDDED) | cmp -s - $@ || echo $(OBJECTS) $(EMBEDDED) >$@

build/packages-found: scripts/packages
	@$(TOOLS) scripts/packages check build
	@mkdir -p $(@D) && touch $@

# A line such as `// Links: -lfftw3` in the file names further libraries.
BUILD_FOR_SPEC = mkdir -p $(@D) && $(COMPILE) -I. -MMD -MP -MF build/$(<:.c=.d) $(LDFLAGS) -o $@ $< \
  $(shell sed -n 's|^// Links: ||p' $<) build/libclarray.a

build/spec/%.so: spec/%.c build/libclarray.a
	$(BUILD_FOR_SPEC) -shared $(LIBS)

build/spec/%: spec/%.c build/libclarray.a
	$(BUILD_FOR_SPEC) $(LUA_LIBS) $(LIBS)

build/locale/de_DE.UTF-8:
	mkdir -p $(@D) && localedef -i de_DE -f UTF-8 $@

install-module: build/clarray.so
	install -D build/clarray.so '$(DESTDIR)$(LUA_LIBDIR)/clarray.so'
	install -D -m 644 -t '$(DESTDIR)$(LUA_SHAREDIR)/clarray' lua/clarray/*.lua
	install -D -m 644 -t '$(DESTDIR)$(LUA_SHAREDIR)/clarray/types' lua/types/*.lua

install: all install-module
	install -D -m 644 src/clarray.h '$(DESTDIR)$(PREFIX)/include/clarray.h'
	install -d '$(DESTDIR)$(PREFIX)/lib/pkgconfig'
	install -m 644 build/libclarray.a build/libclarray.so '$(DESTDIR)$(PREFIX)/lib'
	sed -e "s|@PREFIX@|$$(realpath -ms '$(PREFIX)/')|" -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBS@|$(LIBS)|' \
	  scripts/clarray.pc.in >'$(DESTDIR)$(PREFIX)/lib/pkgconfig/clarray.pc'

demo:
	@$(TOOLS) scripts/packages install build run
	+@$(MAKE_AGAIN) -s build/clarray.so
	LUA_CPATH_5_4='build/?.so' $(LUA) examples/spectrum.lua $(if $(FILE),"$$FILE")

test:
	@$(TOOLS) scripts/packages install build run test
	+@$(MAKE_AGAIN) -s spec

spec: build/clarray.so $(SPEC_BINARIES) $(GERMAN_LOCALE)
	@$(TOOLS) scripts/run-specs $(SPEC)

bench: build/clarray.so
	@LUA_CPATH_5_4="build/?.so;$${LUA_CPATH:-;}" $(LUA) bench/run.lua $(ONLY)

sort-huge: build/clarray.so
	LUA_CPATH_5_4='build/?.so' $(LUA) spec/sort/huge.lua

differential: build/clarray.so
	@$${PYTHON:-python3} spec/differential/programs.py 1 $(or $(PROGRAMS),200) | \
	  LUA_CPATH_5_4='build/?.so' $(LUA) spec/differential/run.lua

dieharder:
	@$(TOOLS) scripts/packages install build run dieharder
	+@$(MAKE_AGAIN) -s build/clarray.so
	@LUA_CPATH_5_4='build/?.so' $(TOOLS) scripts/dieharder $(TESTS)

select-huge: build/clarray.so
	LUA_CPATH_5_4='build/?.so' $(LUA) spec/select/huge.lua

test-install:
	@$(TOOLS) scripts/packages install build run rock
	@$(TOOLS) scripts/test-install

lint:
	@$(TOOLS) scripts/packages install build lint
	@$(TOOLS) scripts/lint $(FILES)

format:
	@scripts/format $(FILES)

clean:
	rm -rf build

-include $(OBJECTS:.o=.d) $(SPEC_SOURCES:%.c=build/%.d)
