-- Sorts more than 2^31 elements, which takes a device with 64 GiB: `make sort-huge`.
local ca = require "clarray"

local n = math.tointeger(tonumber(arg[1] or 2 ^ 31 + 12345))
print(("%d elements on %s"):format(n, ca.device().name))

local function expect(holds, what)
  assert(holds, what .. ": FAILED")
  print(what .. ": ok")
end

local function before(a)
  return a[{ { 1, -2 } }]
end

local function after(a)
  return a[{ { 2, -1 } }]
end

-- A prime above n, so that multiples of it modulo n are a permutation of 0 to n - 1.
local STRIDE = 2654435761

local function sorts_a_permutation()
  local keys <close> = (ca.range(0, n - 1) * STRIDE % n):astype("uint32"):eval()
  local sorted <close> = keys:sort():eval()
  expect(sorted:eq(ca.range(0, n - 1)):all(), "sort of uint32")
  expect(keys:median() == (n - 1) / 2, "median")
  local values, places = keys:topk(3)
  expect(values[3] == n - 3 and (places[3] - 1) * STRIDE % n == n - 3, "topk")
end

local function sorts_floats()
  local keys <close> = ca.randn(n, { dtype = "float32" }):eval()
  local sorted <close> = keys:sort({ descending = true }):eval()
  expect(before(sorted):ge(after(sorted)):all(), "order of float32")
  local function fingerprint(a)
    return (a * 2 ^ 40):astype("int64"):sum()
  end
  expect(fingerprint(sorted) == fingerprint(keys), "elements of float32")
end

-- Places that rise strictly among equal keys cannot repeat, so they are a permutation.
local function orders_stably()
  local keys <close> = ca.random.generator(1):bits(n):astype("uint16"):eval()
  local order <close> = keys:argsort():eval()
  local sorted <close> = keys[order]:eval()
  local ties = before(sorted):eq(after(sorted))
  expect((before(sorted):lt(after(sorted)) | ties & before(order):lt(after(order))):all(), "argsort of uint16")
end

sorts_a_permutation()
sorts_floats()
orders_stably()
