-- The text of docs/reference.md, which `make reference` writes.
local catalogue = require("spec.prompt.library").catalogue

local lines = {
  "# Reference",
  "",
  "Every function, with an example. `ca.help(f)` gives the same at the prompt, with the types of the",
  "arguments, and each topic's page has the details. Braces hold the options, which go in one last table.",
  "`ca.f(a, ...)` is also `a:f(...)`, and a Lua table serves as an array. Results are written as Lua tables.",
  "",
  "`make reference` writes this page from the annotations in `lua/`.",
}

local function cell(text)
  return (text:gsub("|", "\\|"))
end

for _, topic in ipairs(catalogue.topics) do
  local title = topic.name:gsub("^.", string.upper)
  lines[#lines + 1] = ("\n## %s\n\nSee [%s](%s).\n"):format(title, topic.page, topic.page)
  lines[#lines + 1] = "| | | example |\n|---|---|---|"
  for _, entry in ipairs(topic.entries) do
    local example = ("`%s`%s"):format(entry.example, entry.result and (" → `%s`"):format(entry.result) or "")
    local signature = entry.signature:gsub("^ca%.", "")
    lines[#lines + 1] = ("| `%s` | %s | %s |"):format(signature, cell(entry.description), cell(example))
  end
end

return table.concat(lines, "\n") .. "\n"
