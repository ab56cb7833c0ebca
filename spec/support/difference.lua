-- Says where two nested tables of numbers first differ, or gives nil.
local function is_complex(value)
  return type(value) == "table" and value.re ~= nil
end

local function numbers_agree(expected, actual, tolerance)
  if expected == actual or expected ~= expected then
    return expected == actual or actual ~= actual
  end
  local scale = math.max(1, math.abs(expected))
  return tolerance > 0 and scale < math.huge and math.abs(expected - actual) <= tolerance * scale
end

local function difference(expected, actual, tolerance)
  if type(expected) == "number" and is_complex(actual) then
    expected = { re = expected, im = 0 }
  end
  if is_complex(expected) and is_complex(actual) then
    if numbers_agree(expected.re, actual.re, tolerance) and numbers_agree(expected.im, actual.im, tolerance) then
      return nil
    end
    return (": expected %s%+.17gi, got %s%+.17gi"):format(expected.re, expected.im, actual.re, actual.im)
  elseif type(expected) == "table" and type(actual) == "table" then
    if #expected ~= #actual or is_complex(expected) ~= is_complex(actual) then
      return (": expected %d entries, got %d"):format(#expected, #actual)
    end
    for i = 1, #expected do
      local found = difference(expected[i], actual[i], tolerance)
      if found then
        return ("[%d]%s"):format(i, found)
      end
    end
    return nil
  end
  local both_numbers = type(expected) == "number" and type(actual) == "number"
  if expected == actual or (both_numbers and numbers_agree(expected, actual, tolerance)) then
    return nil
  end
  return (": expected %s, got %s"):format(tostring(expected), tostring(actual))
end

return difference
