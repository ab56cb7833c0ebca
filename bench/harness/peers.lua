-- Hands the same inputs to the peers, in a Python process, and collects their times and verdicts.
local ca = require "clarray"
local json = require "dkjson"
local system = require "system"
local data = require "harness.data"

local MOST_RESTARTS = 2

local peers, paths = {}, {}

local function write(key, bytes)
  paths[key] = os.tmpname()
  local file <close> = assert(io.open(paths[key], "wb"))
  assert(file:write(bytes))
  return paths[key]
end

local function describe(value)
  if not ca.is_array(value) then
    return value
  end
  local origin = data.origins[value] or value
  return { path = paths[origin] or write(origin, origin:tobytes()), dtype = value.dtype, shape = value.shape }
end

local function request(number, row)
  local job, inputs = row.job, {}
  for position, input in ipairs(row.inputs) do
    inputs[position] = describe(input)
  end
  return {
    row = number, area = row.area, name = job.name, code = job.code, inputs = inputs, effort = row.effort,
    sample = describe(row.sample), size = row.size, step = row.step, is_value = row.is_value or false,
    tolerance = job.tolerance or 0, positions = job.positions or false, drawn = job.drawn or false,
  }
end

-- Starts Python on the rows from `first` on, and returns its output.
-- `limits.peer` names the only peer to run, and `limits.deadline` is when to stop, by system.monotime.
function peers.start(folder, kind, rows, limits, first)
  local requests = {}
  for number = first or 1, #rows do
    requests[#requests + 1] = request(number, rows[number])
  end
  local path = write(requests, json.encode(requests))
  return assert(io.popen(("%s %s %s '%s/harness/peers.py' %s %s"):format(
    limits.peer and "PEERS=" .. limits.peer or "",
    limits.deadline and ("timeout -s KILL %.1f"):format(math.max(limits.deadline - system.monotime(), 0.1)) or "",
    os.getenv "PYTHON" or "python3", folder, kind, path
  )))
end

-- Fills in each row's `peers` and `right`. A job that ends Python loses only its own row.
function peers.ask(folder, kind, rows, limits)
  local first = 1
  limits = limits or {}
  for _ = 0, MOST_RESTARTS do
    if first > #rows or system.monotime() > (limits.deadline or math.huge) - 0.1 then
      return
    end
    local python <close> = peers.start(folder, kind, rows, limits, first)
    for line in python:lines() do
      local answer = json.decode(line)
      if type(answer) == "table" and answer.row then
        local row = rows[answer.row]
        for name, time in pairs(answer.times) do
          row.peers[name] = time
        end
        if row.right == nil then
          row.right = answer.right
        end
        first = answer.row + 1
      end
    end
    first = first + 1
  end
end

function peers.remove_files()
  for key, path in pairs(paths) do
    os.remove(path)
    paths[key] = nil
  end
end

return peers
