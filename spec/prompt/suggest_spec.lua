local ca = require "clarray"
local support = require "spec.support"

-- Runs one line, with `a` an array and `rng` a generator, and gives its error or its result.
local function try(line)
  local chunk = assert(load("local ca, a, rng = ...; " .. line, "=line"))
  return select(2, pcall(chunk, ca, ca.zeros(3), ca.random.generator(1)))
end

describe("a name that does not exist", function()
  it("gets a suggestion where Lua would fail on it", function()
    for line, ending in pairs {
      ["ca.linspcae(0, 1, 3)"] = "clarray has nothing named 'linspcae'; did you mean 'linspace'?",
      ["local n = 2; return ca.zero(n + 1, n < 3 and {} or nil)"] = "did you mean 'zeros'?",
      ["(function() ca.argSort { 1 } end)()"] = "did you mean 'argsort'?",
      ["a:meen()"] = "an array has nothing named 'meen'; did you mean 'mean'?",
      ["return a.shpae[1]"] = "did you mean 'shape'?",
      ["ca.arange(3)"] = "use range(first, last, step), which includes its last value",
      ["return 2 * ca.pi"] = "use math.pi",
      ["ca.linalg.norm(a)"] = "are in the module itself",
      ["ca.random.seed(1)"] = "ca.random has nothing named 'seed'; use ca.seed",
      ["ca.random.normal(3)"] = "use ca.random.generator(seed):normal",
      ["rng:unifrom(3)"] = "did you mean 'uniform'?",
      ["a:zebra()"] = "ca.help() lists what there is",
    } do
      local message = try(line)
      assert.equal("line:1: ", message:sub(1, 8))
      assert.equal(ending, message:sub(-#ending))
    end
  end)

  it("is nil to a probe", function()
    for _, line in ipairs {
      "return a.read",
      "return ca.sinc",
      "if a.sorted then a:sorted() end",
      "return ca.zero and ca.zero(1)",
      "return (ca.zero or os.getenv)('no such variable')",
      "local f = a.meen; return f and f(a)",
      "local key = 'meen'; return a[key]",
      "return ({ a.meen, ca[1], rng.unifrom })[1]",
      "return select(2, 1, a.meen)",
    } do
      assert.is_nil(try(line), line)
    end
    assert.is_not.same(ca.zeros(1), { 0 })
  end)

  it("is Lua's own error without debug information", function()
    local stripped = load(string.dump(load "(...).zero(1)", true))
    assert.matches("attempt to call a nil value", select(2, pcall(stripped, ca)))
  end)

  it("is a dtype's name, as NumPy's users write it", function()
    assert.equal("int8", ca.zeros(1, { dtype = ca.int8 }).dtype)
  end)
end)

describe("a wrong option", function()
  it("gets the nearest name, or the one that other libraries' means", function()
    for line, ending in pairs {
      ["a:sum { keepdim = true }"] = "the options are axis, keepdims; did you mean 'keepdims'?",
      ["a:sum { dim = 1 }"] = "did you mean 'axis'?",
      ["a:sum { zebra = 1 }"] = "the options are axis, keepdims",
      ["a:sum { 1 }"] = "unknown option '1'; the options are axis, keepdims",
      ["a:sum(1)"] = "not 1; an axis is given as {axis = n}",
      ["ca.zeros(3, 4)"] = "a shape is one table, such as {3, 4}",
      ["ca.randn(3, 4)"] = "a shape is one table, such as {3, 4}",
      ["a:pad(1, { mode = 'reflcet' })"] = "did you mean 'reflect'?",
      ["a:astype 'double'"] = "did you mean 'float64'?",
    } do
      assert.equal(ending, try(line):sub(-#ending))
    end
    support.fails("dtype must be one of bool, int8", function()
      ca.astype { 1 }
    end)
  end)
end)
