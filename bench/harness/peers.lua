-- Hands the same inputs to the peers, in one Python process, and collects their times and verdicts.
local ca = require "clarray"
local json = require "dkjson"
local data = require "harness.data"

local function write(path, bytes)
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  assert(file:close())
  return path
end

return function(folder, kind, rows)
  local paths = {}
  local function describe(value)
    if not ca.is_array(value) then
      return value
    end
    local origin = data.origins[value] or value
    paths[origin] = paths[origin] or write(os.tmpname(), origin:tobytes())
    return { path = paths[origin], dtype = value.dtype, shape = value.shape }
  end

  local requests = {}
  for i, row in ipairs(rows) do
    local inputs = {}
    for position, input in ipairs(row.inputs) do
      inputs[position] = describe(input)
    end
    requests[i] = {
      area = row.area, name = row.job.name, inputs = inputs, sample = describe(row.sample), size = row.size,
      step = row.step, tolerance = row.job.tolerance or 0, positions = row.job.positions or false,
    }
  end
  paths.requests = write(os.tmpname(), json.encode(requests))

  local command = "%s '%s/harness/peers.py' %s %s"
  local python = assert(io.popen(command:format(os.getenv "PYTHON" or "python3", folder, kind, paths.requests)))
  for line in python:lines() do
    local answer = json.decode(line)
    if type(answer) == "table" then
      local row = rows[answer.row]
      row.peers = answer.times
      if row.right == nil then
        row.right = answer.right
      end
    end
  end
  python:close()
  for _, path in pairs(paths) do
    os.remove(path)
  end
end
