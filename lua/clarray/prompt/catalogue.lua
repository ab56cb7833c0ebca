-- Reads the annotations below lua/, which are the one source of ca.help and docs/reference.md.
--
-- A public function's comment is a description, then a line such as
--   ---Example: `ca.sqrt { 1, 4 }` gives `{ 1, 2 }`
-- and then its `@field`, or its `@param` lines and definition. The example is statements that end in
-- an expression, with "; " between them and nowhere else.
-- A line `-- Topic: name` files the functions below it.
---@type clarray, clarray.Support
local _, support = ...

---@class clarray.Member A parameter, or an option.
---@field name string
---@field type string
---@field description string

---@class clarray.Entry
---@field name string as it is called: "ca.sum", "rng:normal"
---@field topic string
---@field description string
---@field example string
---@field result string?
---@field type string? of a field
---@field parameters clarray.Member[]
---@field options clarray.Member[]
---@field signature string

local catalogue = {}

-- In the order of the reference, each with its page in docs/.
---@type { name: string, page: string, entries: clarray.Entry[] }[]
catalogue.topics = {
  { name = "creating", page = "arrays.md", entries = {} },
  { name = "reading", page = "arrays.md", entries = {} },
  { name = "rearranging", page = "arrays.md", entries = {} },
  { name = "maths", page = "arrays.md", entries = {} },
  { name = "reductions", page = "arrays.md", entries = {} },
  { name = "products", page = "matmul.md", entries = {} },
  { name = "transforms", page = "fft.md", entries = {} },
  { name = "sorting", page = "sorting.md", entries = {} },
  { name = "selecting", page = "selecting.md", entries = {} },
  { name = "draws", page = "random.md", entries = {} },
  { name = "kernels", page = "kernels.md", entries = {} },
  { name = "files", page = "files.md", entries = {} },
  { name = "devices", page = "devices.md", entries = {} },
  { name = "prompt", page = "prompt.md", entries = {} },
  { name = "pictures", page = "prompt.md", entries = {} },
}

-- How the functions of each class are called.
local OWNERS = {
  clarray = "ca.",
  ["clarray.Random"] = "ca.random.",
  ["clarray.Template"] = "ca.template.",
  ["clarray.Generator"] = "rng:",
  ["clarray.Complex"] = "z:",
  ["clarray.Kernel"] = "kernel:",
  ["clarray.Picture"] = "picture:",
}

---@type table<string, { parents: string, fields: clarray.Member[] }>, table<string, string>
local classes, aliases = {}, {}
---@type clarray.Entry[]
catalogue.entries = {}

-- Where the first `separator` outside brackets is, or else the end.
---@param text string
---@param separator string a pattern
---@return integer
local function find_outside(text, separator)
  local function blank(bracketed)
    return ("_"):rep(#bracketed)
  end
  return text:gsub("%b()", blank):gsub("%b{}", blank):gsub("%b<>", blank):find(separator) or #text + 1
end

-- Takes "name? type description" or "name: type".
---@param text string
---@return clarray.Member
local function parse_member(text)
  local name, rest = text:match "^%s*([%w_.]*)%??:?%s*(.-)%s*$"
  local stop = find_outside(rest, "%f[ ] ")
  while rest:sub(stop - 1, stop - 1) == ":" do -- the result of a function type
    stop = stop + find_outside(rest:sub(stop + 1), " ")
  end
  return { name = name, type = rest:sub(1, stop - 1), description = rest:sub(stop + 1):gsub("^# ", "") }
end

---@param list string
---@return clarray.Member[]
local function parse_members(list)
  local members = {}
  while list:find "%S" do
    local stop = find_outside(list, ",")
    members[#members + 1], list = parse_member(list:sub(1, stop - 1)), list:sub(stop + 1)
  end
  return members
end

---@class clarray.Reader
---@field topic string?
---@field class string?
---@field variables table<string, string> the class of each local
---@field prose string[]
---@field parameters clarray.Member[]

-- Ends a comment. It is an entry if it has an example.
---@param reader clarray.Reader
---@param class string?
---@param name string?
---@param type string?
local function finish_comment(reader, class, name, type)
  local description, example = table.concat(reader.prose, " "):match "^(.-) ?Example: (`.*`)"
  if example and OWNERS[class] then
    local entry = { name = OWNERS[class] .. name, topic = reader.topic, description = description, type = type }
    entry.example, entry.result = example:match "^`(.-)`", example:match "` gives `(.*)`$"
    entry.parameters = reader.parameters
    table.insert(catalogue.entries, entry)
  end
  reader.prose, reader.parameters = {}, {}
end

---@type table<string, fun(reader: clarray.Reader, text: string)>
local tags = {
  class = function(reader, text)
    reader.class, reader.prose = text:match "^[%w_.]+", {}
    classes[reader.class] = classes[reader.class] or { parents = text:match ":(.*)" or "", fields = {} }
  end,
  alias = function(reader, text)
    local alias = parse_member(text)
    aliases[alias.name], reader.prose = alias.type, {}
  end,
  field = function(reader, text)
    local field = parse_member(text)
    if field.description == "" then
      field.description = table.concat(reader.prose, " ")
    end
    table.insert(classes[reader.class].fields, field)
    finish_comment(reader, reader.class, field.name, field.type)
  end,
  param = function(reader, text)
    table.insert(reader.parameters, parse_member(text))
  end,
}

---@param reader clarray.Reader
---@param line string
local function read_code(reader, line)
  reader.topic = line:match "^%-%- Topic: (%w+)" or reader.topic
  local variable = line:match "^local ([%w_]+)"
  if variable and reader.class then
    reader.variables[variable] = reader.class
  end
  local owner, name = line:match "^function ([%w_]+)[.:]([%w_]+)"
  finish_comment(reader, reader.variables[owner], name)
  reader.class = nil
end

---@param source string
local function read_file(source)
  local reader = { variables = { ca = "clarray" }, prose = {}, parameters = {} }
  for line in source:gmatch "([^\n]*)\n" do
    local tag, text = line:match "^%-%-%-@(%a+) ?(.*)"
    if tags[tag] then
      tags[tag](reader, text)
    elseif not line:find "^%-%-%-" then
      read_code(reader, line)
    elseif not tag then
      table.insert(reader.prose, line:sub(4))
    end
  end
end

---@param type string an inline table or a class
---@param options clarray.Member[]
---@return clarray.Member[] options
local function add_options(type, options)
  type = aliases[type] or type
  local class = classes[type:gsub("%?$", "")]
  for parent in (class and class.parents or ""):gmatch "[%w_.]+" do
    add_options(parent, options)
  end
  local own = class and class.fields or parse_members(type:match "^{(.*)}%??$" or "")
  return table.move(own, 1, #own, #options + 1, options)
end

-- The alternatives of an alias of strings, and otherwise a type as short as it can be said.
---@param type string
---@return string
function catalogue.plain_type(type)
  type = type:gsub("clarray%.%w+", function(name)
    return (aliases[name] or ""):find '^"' and aliases[name]:gsub("|string$", "") or name:sub(#"clarray." + 1)
  end)
  return (type:gsub("%?$", ""):gsub("|nil$", ""))
end

-- Runs once every class and alias is known.
---@param entry clarray.Entry
local function resolve(entry)
  if entry.type then
    entry.parameters = parse_members(((aliases[entry.type] or entry.type):match "^fun(%b())" or "()"):sub(2, -2))
  end
  local words = {}
  entry.options = {}
  for _, parameter in ipairs(entry.parameters) do
    local names = {}
    for i, option in ipairs(parameter.name == "options" and add_options(parameter.type, entry.options) or {}) do
      names[i] = option.name
    end
    words[#words + 1] = #names > 0 and "{" .. table.concat(names, ", ") .. "}" or parameter.name
  end
  local first = entry.name:find ":" and words[1] and entry.parameters[1].name == "self" and 2 or 1
  entry.signature = ("%s(%s)"):format(entry.name, table.concat(words, ", ", first))
end

local sources, names = support.lua_sources(), {}
for name in pairs(sources) do
  names[#names + 1] = name
end
table.sort(names)
-- C's functions, in lua/types/, are the basic ones, so they come first.
for _, folder in ipairs { "^types/", "^clarray/" } do
  for _, name in ipairs(names) do
    if name:find(folder) then
      read_file(sources[name])
    end
  end
end

---@type table<string, clarray.Entry>
catalogue.by_name = {}
for _, entry in ipairs(catalogue.entries) do
  resolve(entry)
  catalogue.by_name[entry.name] = entry
  for _, topic in ipairs(catalogue.topics) do
    topic.entries[#topic.entries + 1] = topic.name == entry.topic and entry or nil
  end
end

return catalogue
