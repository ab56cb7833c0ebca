CFLAGS ?= -O2 -g
LUA ?= lua5.4
LUA_CFLAGS ?= $(shell pkg-config --cflags lua5.4)

PROJECT_CFLAGS = -std=gnu11 -Wall -Wextra -fPIC -fvisibility=hidden -Isrc $(LUA_CFLAGS) \
  -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120
# Drivers keep threads that outlive a lua_State, so the library is never unloaded.
PROJECT_LDFLAGS = -shared -Wl,-z,nodelete
LIBS = -lOpenCL -lm -ldl

SOURCES := $(sort $(shell find src -name '*.c'))
EMBEDDED := $(sort $(shell find kernels lua -name '*.cl' -o -name '*.lua'))
OBJECTS := $(SOURCES:%.c=build/%.o) build/embedded.o

.PHONY: all clean
all: build/clarray.so

build/clarray.so: $(OBJECTS)
	$(CC) $(PROJECT_LDFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

build/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

build/embedded.o: $(EMBEDDED) scripts/embed
	@mkdir -p $(@D)
	scripts/embed $(EMBEDDED) | $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -x c -c -o $@ -

clean:
	rm -rf build

-include $(OBJECTS:.o=.d)
