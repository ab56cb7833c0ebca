-- Writes random Lua functions of two integers and two floats. They use only operations that are
-- exact on every device, always end, and raise no error.
local programs = {}

local INTEGERS = { "0", "1", "-1", "2", "3", "-7", "63", "64", "200", "100000", "(1 << 53) + 1", "math.mininteger",
  "math.maxinteger", "captured_integer" }
local FLOATS = { "0.0", "0.5", "-1.5", "2.0", "0.1", "1e300", "2^53", "2^63", "math.huge", "math.pi", "captured_float" }
local COMPARISONS = { "<", "<=", ">", ">=", "==", "~=" }

-- In a form, each capital letter after `$` is replaced by what that rule makes.
local RULES = {
  I = {
    leaves = { "a", "b", "i", "j", "i", "j", "($K)" },
    "($I + $I)", "($I - $I)", "($I * $I)", "($I // nonzero($I))", "($I % nonzero($I))", "($I & $I)", "($I | $I)",
    "($I ~ $I)", "(~$I)", "(- $I)", "($I << $I % 70)", "($I >> $I)", "($I >> 3)", "(5 << $I)", "($I // 4)", "($I % 8)",
    "($I % -3)", "math.abs($I)", "math.max($I, $I)", "math.fmod($I, nonzero($I))", "(math.tointeger($N) or 9)",
    "($C and $I or $I)",
  },
  N = {
    leaves = { "x", "y", "u", "v", "u", "v", "i", "b", "($F)", "($K)" },
    "($N + $N)", "($N - $N)", "($N * $N)", "($N / $N)", "($N // nonzero($N))", "($N % nonzero($N))", "(- $N)",
    "($N ^ 2)", "math.floor($N)", "math.ceil($N)", "math.abs($N)", "math.sqrt($N)", "math.min($N, $N)",
    "math.max($N, $N, $N)", "math.fmod($N, nonzero($N))", "math.min(math.modf($N))", "math.max(both($N, $N))",
    "($C and $N or $N)", "(maybe or $N)", "$I",
  },
  C = {
    leaves = { "flag", "(u $O v)", "(i $O x)", "(j $O 2)", "(v $O 1.0)", "(maybe == nil)" },
    "($N $O $N)", "($I $O $N)", "($N $O $N)", "($C and $C)", "($C or $C)", "(not $C)", "($C == $C)", "math.ult($I, $I)",
  },
  S = {
    leaves = { "i = $I", "j = $I", "u = $N", "v = $N", "u = u + $N", "flag = $C", "u, v = both($N, u)", "i, j = j, i",
      "maybe = $C and $N or nil" },
    "$S $S", "$S $S $S", "if $C then $S end", "if $C then $S elseif $C then $S else $S end",
    "for k = $I % 4, $I % 6 do j = j + k $S end", "for k = 3, math.max(-2, $N), -2 do u = u + k $S end",
    "for k = 0.5, 2, 0.75 do v = v * k $S if $C then break end end",
    "for k = $C and 1 or 1.0, 3, $I % 2 + 1 do u = k $S end",
    "for k = math.maxinteger - 2, math.huge do i = i ~ k if k < 0 then break end end",
    "do local n = 0 while n < 4 and $C do n = n + 1 $S end end",
    "do local n = 0 repeat n = n + 1 $S until n > 3 or $C end",
    "do local u = $N v = u $S end", "do local function inner(x) return $N end u = $N v = inner(v) end",
    "do if $C then goto skip end u = $N ::skip:: end",
    "if $C then return $N end",
  },
}
RULES.K, RULES.F, RULES.O = { leaves = INTEGERS }, { leaves = FLOATS }, { leaves = COMPARISONS }

local function expand(name, depth)
  local rule = RULES[name]
  local forms = depth > 0 and #rule > 0 and rule or rule.leaves
  return (forms[math.random(#forms)]:gsub("%$(%u)", function(inner)
    return expand(inner, name == "S" and inner ~= "S" and math.random(0, 2) or depth - 1)
  end))
end

local CHUNK = [[
local captured_integer, captured_float, all = 12345, -0.375, {}
local function nonzero(n) if n == 0 then return 3 end return n end
local function both(p, q) return q - p, p end
%s
-- Gives a result as a float, as an integer, and whether Lua holds it as an integer.
return function(which, a, b, x, y)
  local result = 0
  %s
  return result * 1.0, math.tointeger(result) or 0, result * 0 + math.maxinteger + 1 < 0
end]]

local PROGRAM = [[
all[%d] = function(a, b, x, y)
  local i, j, u, v, flag, maybe = a, 1, x, 0, a < b, nil
  %s
  %s
  return %s
end]]

-- The source of a chunk whose function runs any one of `count` programs.
function programs.source(seed, count)
  math.randomseed(seed)
  local definitions, calls = {}, {}
  for p = 1, count do
    local result = p % 3 == 0 and "i ~ j" or expand("N", 1) .. " + u"
    definitions[p] = PROGRAM:format(p, expand("S", 2), expand("S", 1), result)
    calls[p] = ("if which == %d then result = all[%d](a, b, x, y) end"):format(p, p)
  end
  return CHUNK:format(table.concat(definitions, "\n"), table.concat(calls, "\n  "))
end

local SAMPLE_INTEGERS = { 0, 1, -1, 2, 5, -9, 64, 1000003, (1 << 53) + 1, math.mininteger, math.maxinteger }
local SAMPLE_FLOATS = { 0.0, -0.0, 1.0, -2.5, 0.3, 7.0, 1e15, 2 ^ 53, 2 ^ 63, -2 ^ 63, -1e300, math.huge, 0 / 0 }

-- Lists of each argument, with `each` calls for every program.
function programs.arguments(count, each)
  local lists = { {}, {}, {}, {}, {} }
  for call = 1, count * each do
    lists[1][call] = (call - 1) // each + 1
    for position = 2, 5 do
      local samples = position <= 3 and SAMPLE_INTEGERS or SAMPLE_FLOATS
      local ordinary = position <= 3 and math.random(-20, 20) or math.random() * 20 - 10
      lists[position][call] = math.random(2) == 1 and samples[math.random(#samples)] or ordinary
    end
  end
  return lists
end

return programs
