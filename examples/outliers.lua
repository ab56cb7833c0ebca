-- Usage: lua5.4 examples/outliers.lua TABLE.csv COLUMN
-- The quantiles of a column, and the rows that lie beyond Tukey's fences.
local ca = require "clarray"

local name = assert(arg[2], "usage: outliers.lua TABLE.csv COLUMN")
local column = assert(ca.load(arg[1], { columns = name }))
local known = column[~column:isnan()] -- an empty cell is NaN
print(("%d values, %d missing"):format(#known, #column - #known))

local quantiles = known:quantile({ 0, 0.25, 0.5, 0.75, 1 }):totable()
print(("least %g, quartiles %g %g %g, greatest %g"):format(table.unpack(quantiles)))

local lower, upper = quantiles[2], quantiles[4]
local reach = 1.5 * (upper - lower)
local rows = ca.where(column:lt(lower - reach) | column:gt(upper + reach))
local values = column[rows]:totable()
for i, row in ipairs(rows:totable()) do
  print(("row %d is an outlier: %g"):format(row, values[i]))
end
print(ca.hist(known, { xlabel = name }))
