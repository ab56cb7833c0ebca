-- The C interface, beside the same OpenCL commands made by hand.
local ca = require "clarray"

local BLOCKS, SAMPLES, GAIN = 100, 2048, 1.5

local BY_HAND = [[
kernel void filter(global const float4 *from, global float4 *to) {
  for (int i = get_global_id(0); i < %d; i += get_global_size(0))
    to[i] = clamp(from[i] * 1.5f, -1.0f, 1.0f);
}]]

local function host()
  return require "bench.native.host"
end

local function filter(block)
  return ca.clip(block * GAIN, -1, 1)
end

local function zeroed(bytes)
  return host().memory(("\0"):rep(bytes))
end

local function stream_inputs(data, gpu)
  local block = data.normal(SAMPLES)
  local from, to = block:copy(), block:copy()
  local kernel = host().kernel(BY_HAND:format(SAMPLES // 4), from, to)
  return {
    input = host().memory(block:tobytes()), output = zeroed(4 * SAMPLES), hand_output = zeroed(4 * SAMPLES),
    launch = { kernel, from, to, gpu and SAMPLES // 4 or 1, gpu and 128 or 1 },
  }
end

local function stream_by_hand(job)
  host().stream_by_hand(job.input, job.hand_output, BLOCKS, table.unpack(job.launch))
end

-- 256 MiB at 20 GB/s take 13.4 ms.
local function transfer_inputs(data)
  local array = data.uniform(2 ^ 26):copy()
  return { array = array, memory = host().memory(array:tobytes()) }
end

return {
  {
    name = "100 blocks through a filter", target = { gpu = 0.77, cpu = 0.77 }, inputs = stream_inputs,
    -- A stream runs for long, and its first few thousand blocks still grow the pool.
    effort = { warm_ups = 50, least_runs = 51, most_runs = 301, seconds = 0.5 },
    run = function(job)
      host().stream(job.input, job.output, BLOCKS, filter)
    end,
    baselines = { ["by hand"] = stream_by_hand },
    check = function(_, job)
      stream_by_hand(job)
      return host().contents(job.output) == host().contents(job.hand_output)
    end,
  },
  {
    name = "upload 256 MiB", inputs = transfer_inputs,
    run = function(job)
      return host().push(job.memory)
    end,
    baselines = {
      ["by hand"] = function(job)
        host().write_by_hand(job.array, job.memory)
      end,
    },
    check = function(result, job)
      return ca.equal(result, job.array)
    end,
  },
  {
    name = "download 256 MiB", inputs = transfer_inputs,
    run = function(job)
      host().read(job.array, job.memory)
    end,
    baselines = {
      ["by hand"] = function(job)
        host().read_by_hand(job.array, job.memory)
      end,
    },
    check = function(_, job)
      local fresh = zeroed(4 * #job.array)
      host().read(job.array, fresh)
      host().read_by_hand(job.array, job.memory)
      return host().contents(fresh) == host().contents(job.memory)
    end,
  },
}
