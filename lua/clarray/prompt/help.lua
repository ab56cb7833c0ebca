-- The texts of ca.help.
---@type clarray, clarray.Support
local ca, support = ...
local catalogue = support.part "prompt/catalogue"

local WIDTH = 80

-- Fills lines with the words of `text`: the first after `head`, and the others below its end.
---@param head string
---@param text string
---@return string
local function wrap(head, text)
  local lines, line = {}, nil
  for word in text:gmatch "%S+" do
    if line and #line + 1 + #word > WIDTH then
      lines[#lines + 1], line = line, (" "):rep(#head) .. word
    else
      line = line and line .. " " .. word or head .. word
    end
  end
  lines[#lines + 1] = line or head
  return table.concat(lines, "\n")
end

---@param entry clarray.Entry
---@return string
local function short_name(entry)
  return (entry.name:gsub("^ca%.", ""))
end

---@param entries clarray.Entry[]
---@return string
local function names_of(entries)
  local names = {}
  for i, entry in ipairs(entries) do
    names[i] = short_name(entry)
  end
  return table.concat(names, " ")
end

---@return string
local function overview()
  local lines = {
    "clarray: arrays on an OpenCL device. Indices and axes start at 1, ranges include",
    "both ends, options go in one table, and ca.f(a, ...) is also a:f(...).",
    "",
  }
  for _, topic in ipairs(catalogue.topics) do
    lines[#lines + 1] = #topic.entries > 0 and wrap(("%-13s"):format(topic.name), names_of(topic.entries)) or nil
  end
  lines[#lines + 1] = '\nTry ca.help(ca.sort), ca.help "sorting", ca.help(an_array), or any word to search.'
  return table.concat(lines, "\n")
end

---@param entry clarray.Entry
---@return string
local function describe_entry(entry)
  local lines = { entry.signature, wrap("  ", entry.description) }
  for _, members in ipairs { entry.parameters, entry.options } do
    for _, member in ipairs(members) do
      if member.name ~= "options" and member.name ~= "self" then
        local type = catalogue.plain_type(member.type):gsub("|", " | ")
        local head = ("    %-12s "):format(member.name .. (members == entry.options and " =" or ""))
        lines[#lines + 1] = wrap(head, type .. (member.description ~= "" and ": " .. member.description or ""))
      end
    end
  end
  lines[#lines + 1] = "  > " .. entry.example:gsub("; ", "\n  > "):gsub("> local ", "> "):gsub("^local ", "")
  lines[#lines + 1] = entry.result and "  " .. entry.result
  for _, topic in ipairs(catalogue.topics) do
    lines[#lines + 1] = topic.name == entry.topic and ("  See docs/%s."):format(topic.page) or nil
  end
  return table.concat(lines, "\n")
end

---@param title string
---@param entries clarray.Entry[]
---@return string
local function list_entries(title, entries)
  local lines = { title }
  for _, entry in ipairs(entries) do
    lines[#lines + 1] = "  " .. entry.signature .. "\n" .. wrap("      ", entry.description)
  end
  return table.concat(lines, "\n")
end

---@param keep fun(entry: clarray.Entry): any
---@return clarray.Entry[]
local function entries_where(keep)
  local found = {}
  for _, entry in ipairs(catalogue.entries) do
    found[#found + 1] = keep(entry) and entry or nil
  end
  return found
end

---@param prefix string
---@return string
local function describe_owner(prefix)
  return list_entries(prefix .. "*", entries_where(function(entry)
    return entry.name:sub(1, #prefix) == prefix
  end))
end

---@param array clarray.Array
---@return string
local function describe_array(array)
  local facts = support.is_freed(array) and "A freed array."
    or ("An array of %s with shape {%s} on %s."):format(array.dtype, table.concat(array.shape, ", "), array.device)
  return wrap("", facts) .. "\n" .. [[
  a.shape a.dtype a.ndim a.size a.device #a
  a[i]  a[{i, j}]  a[{{first, last, step}, {}}]  a[mask]  a[indices], and = to each
  + - * / // % ^ & | ~ << >> broadcast; compare with a:lt(b), eq, ne, le, gt, ge
  a:totable() and a:item() read back. Every function of ca.help() is a method.]]
end

---@param word string
---@return string
local function search(word)
  local found = entries_where(function(entry)
    return (entry.signature .. " " .. entry.description):lower():find(word:lower(), 1, true)
  end)
  if #found > 0 then
    return list_entries(("No function is named '%s'. These mention it:"):format(word), found)
  end
  return ("Nothing mentions '%s'%s"):format(word, support.part("prompt/suggest").name(word, ca))
end

---@param word string
---@return string
local function describe_word(word)
  local name, texts = word:match "[^.:]*$", {}
  for _, entry in ipairs(catalogue.entries) do
    texts[#texts + 1] = entry.name:match "[^.:]*$" == name and describe_entry(entry) or nil
  end
  for _, topic in ipairs(catalogue.topics) do
    local title = ("%s (docs/%s)"):format(topic.name, topic.page)
    texts[#texts + 1] = topic.name == word and list_entries(title, topic.entries) or nil
  end
  if type(rawget(ca, name)) == "table" then
    texts[#texts + 1] = describe_owner("ca." .. name .. ".")
  end
  return #texts > 0 and table.concat(texts, "\n\n") or search(word)
end

-- The name of a function or a table in the module, or of a generator's or a complex number's method.
---@param value any
---@return string?
local function name_of(value)
  local of_generators, of_numbers = getmetatable(ca.random.generator(0)).__index, support.complex_metatable.__index
  for _, owner in ipairs { ca, ca.random, ca.template, of_generators, of_numbers } do
    for name, member in pairs(owner) do
      if member == value then
        return name
      end
    end
  end
end

-- How the catalogue's names start, for the methods of each metatable.
local OWNERS = {
  ["clarray.complex"] = "z:",
  ["clarray.generator"] = "rng:",
  ["clarray.kernel"] = "kernel:",
  ["clarray.picture"] = "picture:",
}

---@param thing any
---@return string
return function(thing)
  if thing == nil or thing == ca then
    return overview()
  elseif ca.is_array(thing) then
    return describe_array(thing)
  end
  local metatable = getmetatable(thing)
  local prefix = type(metatable) == "table" and OWNERS[metatable.__name]
  local word = type(thing) == "string" and thing or name_of(thing)
  if not prefix and not word then
    support.fail(("there is no entry for this %s; ca.help() lists what there is"):format(type(thing)))
  end
  return prefix and describe_owner(prefix) or describe_word(word --[[@as string]])
end
