rockspec_format = "3.0"
package = "clarray"
version = "scm-1"

-- In a checkout, `luarocks --lua-version 5.4 make` needs no URL. `make rock` fills in the real one.
source = { url = "git+file://." }

description = {
  summary = "NumPy-class arrays for Lua 5.4 on OpenCL",
  detailed = [[
    N-dimensional arrays on a GPU or a CPU, with fused element-wise operations,
    Fourier transforms, sorting, selection and random numbers.
  ]],
  license = "MIT",
  labels = { "array", "fft", "gpu", "opencl" },
}

supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }

-- The specs need C libraries beside busted, so the Makefile names whatever is missing.
test = { type = "command", command = "make", flags = { "rock-test" } }

-- The Makefile looks for the C libraries and names the packages of those that are missing.
build = {
  type = "make",
  build_target = "build/clarray.so",
  install_target = "install-module",
  variables = {
    CFLAGS = "$(CFLAGS)",
    LUA_CFLAGS = "-I$(LUA_INCDIR)",
    LUA_LIBDIR = "$(LIBDIR)",
    LUA_SHAREDIR = "$(LUADIR)",
  },
  copy_directories = { "docs", "examples" },
}
