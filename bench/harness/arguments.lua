-- Splits a command line into its `--name[=value]` options and a test of names against its patterns.
return function(arguments, known)
  local options, patterns = {}, {}
  for _, argument in ipairs(arguments) do
    local name, value = argument:match "^%-%-(%a+)=?(.*)"
    if name then
      assert(known[name], "unknown option --" .. name)
      options[name] = value
    else
      patterns[#patterns + 1] = argument
    end
  end
  return options, function(name)
    for _, pattern in ipairs(patterns) do
      if name:find(pattern) then
        return true
      end
    end
    return #patterns == 0
  end
end
