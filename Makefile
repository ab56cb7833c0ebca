# make            builds build/clarray.so and the C libraries
# make install    PREFIX=dir, DESTDIR=dir
# make demo       FILE=recording.wav; installs missing system packages first
# make repl       starts Lua's prompt with the module as `ca`
# make test       SPEC=files or folders; installs missing system packages first
# make spec       as `test`, but installs nothing
# make bench      ONLY=patterns; see bench/README.md
# make bench-wide ONLY=patterns; every function at three sizes
# make sort-huge  sorts more than 2^31 elements, on a device with 64 GiB
# make select-huge  selects from more than 2^32 elements, on a device with 48 GiB
# make differential  PROGRAMS=count SEED=n JOBS=n DURATION=seconds; random programs against NumPy 2
# make faults     ONLY=pattern; fails every OpenCL call and allocation of a job from each area
# make fuzz       ONLY=names DURATION=seconds; libFuzzer on the parsers
# make mutants    MUTANTS=count SEED=n; the validator against clang
# make platforms  SPEC=... ONLY=pattern PREFIXES=folders; the specs on each OpenCL implementation
# make dieharder  TESTS=numbers or all; see docs/random.md
# make rock       writes a source rock and its rockspec to build/rock
# make test-install  tries `make install` and the rocks away from the checkout
# make sweep-fft  SEED=n; checks many transforms against FFTW
# make reference  writes docs/reference.md from the annotations in lua/
# make lint       FILES=...; installs missing tools first
# make format     FILES=...

VERSION = 0.1.0
PREFIX ?= /usr/local
# Only some shells expand the tilde of PREFIX=~/dir.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
LUA_LIBDIR ?= $(PREFIX)/lib/lua/5.4
LUA_SHAREDIR ?= $(PREFIX)/share/lua/5.4

CFLAGS ?= -O2 -g
LUA ?= lua5.4
OBJCOPY ?= objcopy
ifeq ($(origin LUA_CFLAGS), undefined)
LUA_CFLAGS := $(shell pkg-config --cflags lua5.4 2>/dev/null)
endif
LUA_LIBS ?= $(shell pkg-config --libs lua5.4)

PROJECT_CFLAGS = -std=gnu11 -Wall -Wextra -fPIC -Isrc $(LUA_CFLAGS) -D_GNU_SOURCE \
  -DCL_TARGET_OPENCL_VERSION=120 -DCA_VERSION=$(VERSION) $(CPPFLAGS)
COMPILE = $(CC) $(PROJECT_CFLAGS) $(CFLAGS)
# Drivers keep threads that outlive a lua_State, so the library is never unloaded.
LINK_LIBRARY = $(CC) -shared -Wl,-z,nodelete $(LDFLAGS)
LIBS = -lclFFT -lOpenCL -lm -ldl -pthread

find = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
SOURCES := $(call find,src,*.c)
OBJECTS := $(SOURCES:%.c=build/%.o) build/embedded.o
EMBEDDED := $(call find,kernels,*.cl) $(call find,lua,*.lua)

# A C file in spec/ is a Lua module if it defines `int luaopen_...`, and otherwise a program.
# spec/a/b.c gives the module "spec.a.b", or the program build/spec/a/b.
SPEC_SOURCES := $(filter-out spec/fuzz/%,$(call find,spec,*.c))
SPEC_MODULES := $(shell grep -l '^int luaopen_.*{' $(SPEC_SOURCES) /dev/null)
SPEC_BINARIES := $(SPEC_MODULES:%.c=build/%.so) \
  $(patsubst %.c,build/%,$(filter-out $(SPEC_MODULES),$(SPEC_SOURCES)))
GERMAN_LOCALE := $(if $(wildcard /usr/share/i18n/locales/de_DE),build/locale/de_DE.UTF-8)

# The scripts probe for what this build will use.
TOOLS = CC='$(CC)' LUA='$(LUA)' PROJECT_CFLAGS='$(PROJECT_CFLAGS)' LDFLAGS='$(LDFLAGS)'
WITH_MODULE = LUA_CPATH_5_4="build/?.so;$${LUA_CPATH:-;}"
# A second make sees the packages that were installed after this one started.
MAKE_AGAIN = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))

.PHONY: all install install-module demo repl reference test spec platforms bench bench-wide \
  sort-huge select-huge differential faults fuzz mutants sweep-fft dieharder \
  rock rock-test test-install lint format clean FORCE
.DELETE_ON_ERROR:

all: build/clarray.so build/libclarray.so build/libclarray.a

build/clarray.so: $(OBJECTS) build/inputs
	$(LINK_LIBRARY) -o $@ $(OBJECTS) $(LIBS)

build/libclarray.so: $(OBJECTS) build/inputs
	$(LINK_LIBRARY) -Wl,-soname,libclarray.so -o $@ $(OBJECTS) $(LIBS)

# One object, in which only the names of clarray.h stay global.
build/libclarray.a: $(OBJECTS) build/inputs
	$(CC) -r -nostdlib -o build/libclarray.o $(OBJECTS)
	$(OBJCOPY) --localize-hidden build/libclarray.o
	rm -f $@ && $(AR) qcs $@ build/libclarray.o

# For specs, which reach inside.
build/internals.a: $(OBJECTS) build/inputs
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
  $(shell sed -n 's|^// Links: ||p' $<) build/internals.a

build/spec/%.so: spec/%.c build/internals.a
	$(BUILD_FOR_SPEC) -shared $(LIBS)

build/spec/%: spec/%.c build/internals.a
	$(BUILD_FOR_SPEC) $(LUA_LIBS) $(LIBS)

# The library and the hosts of spec/embed again in build/$(1), under the sanitizers $(2).
define SANITIZED_BUILD
SANITIZE_$(1) = $$(CC) $$(PROJECT_CFLAGS) -O0 -g1 -fsanitize=$(2) -fno-sanitize-recover=all
build/$(1)/%.o: %.c | build/packages-found
	@mkdir -p $$(@D)
	$$(SANITIZE_$(1)) -I. -MMD -MP -c -o $$@ $$<

$(3:%=build/$(1)/spec/embed/%): %: %.o $$(SOURCES:%.c=build/$(1)/%.o) build/embedded.o
	$$(SANITIZE_$(1)) $$(LDFLAGS) -o $$@ $$^ $$(LUA_LIBS) $$(LIBS)

SANITIZED_HOSTS += $(3:%=build/$(1)/spec/embed/%)
-include $$(SOURCES:%.c=build/$(1)/%.d) $(3:%=build/$(1)/spec/embed/%.d)
endef
COMMA = ,
$(eval $(call SANITIZED_BUILD,address,address$$(COMMA)undefined,copies loans dlpack misuse limits lifetime threads))
$(eval $(call SANITIZED_BUILD,thread,thread,threads))
FOR_EMBED_SPECS = $(if $(filter spec spec/ spec/embed%,$(or $(SPEC),spec)),all $(SANITIZED_HOSTS))

# It shares the module's one copy of the library.
build/bench/native/host.so: bench/native/host.c build/clarray.so
	@mkdir -p $(@D)
	$(COMPILE) -shared $(LDFLAGS) -o $@ $< -Lbuild -l:clarray.so -Wl,-rpath,'$$ORIGIN/../..' -lOpenCL

build/locale/de_DE.UTF-8:
	mkdir -p $(@D) && localedef -i de_DE -f UTF-8 $@

install-module: build/clarray.so
	install -D build/clarray.so '$(DESTDIR)$(LUA_LIBDIR)/clarray.so'
	for file in $(call find,lua/clarray,*.lua); do \
	  install -D -m 644 $$file '$(DESTDIR)$(LUA_SHAREDIR)'/$${file#lua/} || exit; done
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

repl: build/clarray.so
	@$(WITH_MODULE) exec $(LUA) -i -e 'ca = require "clarray"' \
	  -e 'print "clarray is loaded as ca. Try ca.help() or ca.plot(ca.randn(100):cumsum())."'

reference: build/clarray.so
	$(WITH_MODULE) $(LUA) -e 'io.write((require "spec.prompt.reference"))' >build/reference.md
	mv build/reference.md docs/reference.md

test:
	@$(TOOLS) scripts/packages install build run test
	-@$(TOOLS) scripts/find-numpy install >/dev/null
	+@$(MAKE_AGAIN) -s spec

FOR_SPECS = build/clarray.so $(SPEC_BINARIES) $(FOR_EMBED_SPECS) $(GERMAN_LOCALE)

spec: $(FOR_SPECS)
	@$(TOOLS) scripts/run-specs $(SPEC)

platforms: $(FOR_SPECS)
	@$(TOOLS) scripts/run-platforms $(SPEC)

bench: build/clarray.so build/bench/native/host.so
	@$(WITH_MODULE) $(LUA) bench/run.lua $(ONLY)

bench-wide: build/clarray.so
	@$(WITH_MODULE) $(LUA) bench/wide/run.lua $(ONLY)

sort-huge: build/clarray.so
	$(WITH_MODULE) $(LUA) spec/sort/huge.lua

select-huge: build/clarray.so
	$(WITH_MODULE) $(LUA) spec/select/huge.lua

differential: build/clarray.so
	@$(TOOLS) scripts/find-numpy install >/dev/null
	@$(TOOLS) scripts/differential

faults: build/spec/faults/inject.so
	$(WITH_MODULE) $(LUA) spec/faults/all.lua $(ONLY)

ALL_FUZZERS = $(basename $(notdir $(wildcard spec/fuzz/*.c)))
FUZZERS = $(or $(ONLY),$(ALL_FUZZERS))
FOR_FUZZING = clang $(PROJECT_CFLAGS) -w -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

build/fuzz/src/%.o: src/%.c
	@mkdir -p $(@D)
	$(FOR_FUZZING) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

$(ALL_FUZZERS:%=build/fuzz/%): build/fuzz/%: spec/fuzz/%.c $(SOURCES:%.c=build/fuzz/%.o) build/embedded.o
	$(FOR_FUZZING) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LUA_LIBS) $(LIBS)

fuzz:
	@$(TOOLS) scripts/packages install build run fuzz
	+@$(MAKE_AGAIN) -s $(FUZZERS:%=build/fuzz/%)
	@$(LUA) spec/fuzz/seeds.lua build/fuzz
	cd build/fuzz && for name in $(FUZZERS); do \
	  ./$$name -max_total_time=$(or $(DURATION),60) -timeout=10 -max_len=1024 $$name.corpus || exit; done

mutants: build/clarray.so
	@$(TOOLS) scripts/packages install run fuzz
	$(WITH_MODULE) $(LUA) spec/fuzz/mutants.lua $(or $(MUTANTS),10000) $(or $(SEED),1)

sweep-fft: build/clarray.so build/spec/fft/fftw.so
	$(WITH_MODULE) $(LUA) spec/fft/sweep.lua

dieharder:
	@$(TOOLS) scripts/packages install build run dieharder
	+@$(MAKE_AGAIN) -s build/clarray.so
	@$(WITH_MODULE) $(TOOLS) scripts/dieharder $(TESTS)

rock:
	@$(TOOLS) scripts/packages check rock
	@$(TOOLS) scripts/rock build/rock

# What `luarocks test` runs.
rock-test:
	@$(TOOLS) scripts/packages check build run test
	+@$(MAKE_AGAIN) -s spec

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

-include $(OBJECTS:.o=.d) $(SPEC_SOURCES:%.c=build/%.d) $(SOURCES:%.c=build/fuzz/%.d)
