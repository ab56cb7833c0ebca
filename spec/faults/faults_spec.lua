local jobs = require "spec.faults.jobs"
local sweeps = require "spec.faults.sweeps"

-- Loading programs is slow, so cold calls are sampled here. `make faults` fails them all.
describe("a failure", function()
  for _, kind in ipairs(sweeps.kinds) do
    for name, job in pairs(jobs) do
      it(("of any %s in %s is an error that loses and leaks nothing"):format(kind, name), function()
        assert.is_true(sweeps.job(job, kind, 16, false) + sweeps.job(job, kind, 1, true) > 0)
      end)
    end

    it(("of any %s while the device opens is survived"):format(kind), function()
      assert.is_true(sweeps.opening(kind, 4) > 5)
    end)
  end
end)
