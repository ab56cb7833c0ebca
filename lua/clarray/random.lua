-- Permutations and samples, which are composed from a generator's draws.
---@class clarray
local ca, support = ...
---@cast support clarray.Support

local generator_metatable = getmetatable(ca.random.generator(0))
---@class clarray.Generator
local methods = generator_metatable.__index
---@type fun(rng: clarray.Generator, size: integer, count: integer): clarray.Array
local keyed_permutation = rawget(methods, "keyed_permutation")
rawset(methods, "keyed_permutation", nil)

-- Sorting random keys is uniform at any length. The keyed bijection, which is much faster, needs room to mix.
local MOST_SORTED = 4096

---@param rng any
local function check_generator(rng)
  if getmetatable(rng) ~= generator_metatable then
    support.fail "expected a generator: call its methods with a colon"
  end
end

---@param source any a number n, which stands for 1 to n, or an array
---@param axis any
---@return integer size, clarray.Array? array, integer? axis
local function check_population(source, axis)
  if type(source) == "number" then
    local size = support.integer(source, "n")
    if size < 0 then
      support.fail("n must be at least 0, not " .. size)
    end
    return size
  end
  local array = support.array(source)
  axis = support.axis(axis or 1, array)
  return array.shape[axis], array, axis
end

---@param array clarray.Array?
---@param axis integer?
---@param positions clarray.Array
---@return clarray.Array
local function members(array, axis, positions)
  return array and array:take(positions:to(array.device), { axis = axis }) or positions
end

-- The first `count` of a random permutation of 1 to `size`.
---@param rng clarray.Generator
---@param size integer
---@param count integer
---@return clarray.Array
local function distinct_positions(rng, size, count)
  if size > MOST_SORTED then
    return (keyed_permutation(rng, size, count))
  end
  local order = rng:bits(size, { dtype = "uint64" }):argsort()
  return count == size and order or order[{ { 1, count } }]:copy()
end

-- Topic: draws

---1 to n in random order, or a copy of an array that is shuffled along an axis.
---Example: `ca.random.generator(1):permutation(3):sort()` gives `{ 1, 2, 3 }`
---@param source integer|clarray.ArrayLike
---@param options? { axis: integer? }
---@return clarray.Array
function methods:permutation(source, options)
  check_generator(self)
  local size, array, axis = check_population(source, support.options("axis", options).axis)
  return (members(array, axis, distinct_positions(self, size, size)))
end

---Shuffles an array in place along an axis, and returns it.
---Example: `ca.random.generator(1):shuffle(ca.array { 1, 2, 3 })`
---@param array clarray.Array|table a table has its own entries reordered, and an array of it is returned
---@param options? { axis: integer? }
---@return clarray.Array
function methods:shuffle(array, options)
  check_generator(self)
  local target = support.array(array)
  local size, _, axis = check_population(target, support.options("axis", options).axis)
  if type(array) == "table" and axis ~= 1 then
    support.fail "a table can be shuffled only along axis 1"
  end
  local order = distinct_positions(self, size, size)
  target[{ {} }] = members(target, axis, order)
  if type(array) == "table" then
    local entries = table.move(array, 1, size, 1, {})
    for to, from in ipairs(order:totable()) do
      array[to] = entries[from]
    end
  end
  return target
end

-- Gives the weights over the greatest of them, so that no sum can overflow.
---@param p any
---@param size integer
---@return clarray.Array
local function check_weights(p, size)
  local weights = support.array(p):to(ca.device())
  if weights.ndim ~= 1 or #weights ~= size then
    support.fail(("p must be a list of %d weights, but has shape {%s}"):format(size, table.concat(weights.shape, ", ")))
  elseif weights.dtype:find "^complex" then
    support.fail("p must hold real numbers, not " .. weights.dtype)
  elseif not (weights:ge(0) & weights:isfinite()):all() then
    support.fail "p must hold finite weights of at least 0"
  elseif not weights:any() then
    support.fail "the weights in p sum to 0"
  end
  weights = weights * 1.0
  return weights / weights:max()
end

-- Whole weights add up exactly, in whatever order a device takes them, so a weight of 0 is never chosen.
---@param rng clarray.Generator
---@param weights clarray.Array
---@param count integer
---@return clarray.Array
local function weighted_positions(rng, weights, count)
  local scale = 1 << 62
  while scale > math.maxinteger // #weights do
    scale = scale // 2
  end
  local ends = (weights * scale):astype("int64"):cumsum()
  return (ends:searchsorted(rng:integers(count, { high = ends[#ends] })))
end

-- Each member waits an exponential time with its weight as the rate, and the first to finish are taken.
---@param rng clarray.Generator
---@param weights clarray.Array
---@param count integer
---@return clarray.Array
local function distinct_weighted_positions(rng, weights, count)
  local possible = weights:count_nonzero()
  if count > possible then
    support.fail(("cannot take %d without replacement: p has only %d weights above 0"):format(count, possible))
  end
  local log_times = rng:exponential(#weights):log() - weights:log()
  local _, firsts = log_times:topk(count, { largest = false })
  return firsts
end

---@param rng clarray.Generator
---@param size integer
---@param count integer
---@param options { replace: boolean?, p: clarray.ArrayLike? }
---@return clarray.Array
local function chosen_positions(rng, size, count, options)
  local replace = support.boolean(options, "replace", true)
  if size == 0 and count > 0 then
    support.fail "there is nothing to choose from"
  elseif not replace and count > size then
    support.fail(("cannot take %d of %d without replacement"):format(count, size))
  end
  local weights = options.p ~= nil and size > 0 and check_weights(options.p, size)
  if count == 0 then
    return (ca.zeros(0, { dtype = "int64" }))
  elseif weights then
    return ((replace and weighted_positions or distinct_weighted_positions)(rng, weights, count))
  end
  return replace and rng:integers(count, { high = size }) or distinct_positions(rng, size, count)
end

---Members of 1 to n, or of an array along an axis. Without a shape, one member.
---Example: `ca.random.generator(1):choice({ 10, 20, 30 }, 2)`
---@param source integer|clarray.ArrayLike
---@param shape? clarray.Shape
---@param options? { replace: boolean?, p: clarray.ArrayLike?, axis: integer? }
---@return any
function methods:choice(source, shape, options)
  check_generator(self)
  options = support.options("replace, p, axis", options)
  local size, array, axis = check_population(source, options.axis)
  local layout = ca.broadcast_to(false, shape or {})
  local chosen = members(array, axis, chosen_positions(self, size, layout.size, options):reshape(layout.shape))
  if shape == nil and ca.is_array(chosen) and chosen.ndim == 0 then
    return (chosen:item())
  end
  return chosen
end
