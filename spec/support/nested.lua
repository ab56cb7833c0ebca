-- Arrays as nested Lua tables: the plain reference for views, broadcasting and reductions.
local nested = {}

-- fn gets each element's list of indices.
function nested.build(shape, fn, indices)
  indices = indices or {}
  local axis = #indices + 1
  if axis > #shape then
    return fn { table.unpack(indices) }
  end
  local values = {}
  for i = 1, shape[axis] do
    indices[axis] = i
    values[i] = nested.build(shape, fn, indices)
  end
  indices[axis] = nil
  return values
end

function nested.at(values, indices)
  for _, index in ipairs(indices) do
    values = values[index]
  end
  return values
end

function nested.random(shape, low, high)
  return nested.build(shape, function()
    return math.random(low, high)
  end)
end

-- fn gets the list of elements along the axis.
function nested.reduce(values, shape, axis, fn)
  local rest = { table.unpack(shape) }
  table.remove(rest, axis)
  return nested.build(rest, function(indices)
    local line = {}
    table.insert(indices, axis, 0)
    for i = 1, shape[axis] do
      indices[axis] = i
      line[i] = nested.at(values, indices)
    end
    return fn(line)
  end)
end

return nested
