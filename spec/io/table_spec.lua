local ca = require "clarray"
local scratch = require "spec.io.scratch"
local support = require "spec.support"
local refuses, save = scratch.refuses, scratch.save

local NAN = 0 / 0

local function load(text, options)
  return scratch.load(".csv", text, options)
end

local function gives(expected, expected_names, values, names)
  assert(values, names)
  support.same(expected, values)
  assert.same(expected_names, names)
end

describe("load of a table", function()
  if scratch.lacks ".csv" then
    return pending "libcsv is not installed"
  end

  for form, text in pairs {
    ["commas"] = "t,x\n1,2.5\n3,-4\n",
    ["no last line end"] = "t,x\n1,2.5\n3,-4",
    ["a byte-order mark and CRLF"] = "\xEF\xBB\xBFt,x\r\n1,2.5\r\n3,-4\r\n",
    ["CR"] = "t,x\r1,2.5\r3,-4\r",
    ["tabs"] = "t\tx\n1\t2.5\n3\t-4\n",
    ["semicolons and decimal commas"] = "t;x\n1;2,5\n3;-4,0\n",
    ["quoted decimal commas"] = 't,x\n1,"2,5"\n3,-4\n',
    ["aligned columns"] = "  t     x\n  1   2.5\n  3 \t -4\n",
    ["spaces and quotes"] = '"t", "x"\n 1 , "2.5"\n3,\u{A0}\u{2212}4\n',
    ["a title"] = "Results, May, 2024\nSecond run\nt,x\n1,2.5\n3,-4\n",
    ["a spreadsheet's title and empty rows"] = "Results;\n;\nt;x\n\n1;2,5\n;\n3;-4\n;\n",
    ["a title with a number"] = "Samples,2\nt,x\n1,2.5\n3,-4\n",
    ["Excel's hint"] = "sep=;\nt;x\n1;2.5\n3;-4\n",
    ["empty last columns"] = "t,x,,\n1,2.5,,\n3,-4,,\n",
    ["comments"] = '# a 5" disk\nt,x\n1,2.5\n# 7,8\n3,-4\n',
    ["NumPy's header"] = "# t x\n1.0e+00 2.5e+00\n3E0 -.4e1\n",
  } do
    it("takes " .. form, function()
      gives({ { 1, 2.5 }, { 3, -4 } }, { "t", "x" }, load(text))
    end)
  end

  it("gives a vector for one column, and no names without a header", function()
    gives({ 1, 2.5 }, nil, load "1\n2.5\n")
    gives({ 1, NAN }, { "air temp" }, load 'Title\n\nair temp\n1\n""\n')
    gives({ { 1.5, 2 } }, nil, load "Title,\n1.5,2\n")
    assert.same({ { 0 }, { 0, 2 } }, { load("").shape, load("a,b\n").shape })
  end)

  it("reads gaps as NaN, and knows the usual words", function()
    local text = ",1,NA\n#N/A,null,NaN\n-Inf,TRUE,false\n"
    gives({ { NAN, 1, NAN }, { NAN, NAN, NAN }, { -math.huge, 1, 0 } }, nil, load(text))
  end)

  it("chooses columns, and ignores text in the others", function()
    local text = 'day,"Rain, mm",n\n"May\n""1st""",1.5,7\nMay 2,,8\n'
    gives({ { 7, 1.5 }, { 8, NAN } }, { "n", "Rain, mm" }, load(text, { columns = { -1, "rain, MM" } }))
    gives({ 7, 8 }, { "n" }, load(text, { columns = "n" }))
    gives({ { 7 }, { 8 } }, { "n" }, load(text, { columns = { 3 } }))
    refuses("line 2, column 1 %(day%): .* is not a number; {columns", load(text))
    refuses("no column is named 'x'; the columns are 'day', 'Rain, mm', 'n'", load(text, { columns = "x" }))
    refuses("no column 0", load(text, { columns = 0 }))
    refuses("several columns are named 'a'", load("a,a\n1,2\n", { columns = "a" }))
  end)

  it("follows header, skip and rows", function()
    gives({ { 1, 2 } }, { "2020", "2021" }, load("2020,2021\n1,2\n", { header = true }))
    gives({ { 1, 2 } }, { "t", "x" }, load('5" "\nt,x\ns,m\n1,2\nend\n', { skip = 1, header = 2, rows = 1 }))
    refuses("line 1, column 1: 't'", load("t,x\n1,2\n", { header = false }))
  end)

  it("never takes damaged data for a header or a title", function()
    refuses("line 1, column 2: 'oops'", load "1,oops\n3,4\n5,6\n")
    refuses("line 2, column 1 %(x%): '#DIV/0!'", load "x\n#DIV/0!\n1\n")
    refuses("line 2, column 2 %(x%): 'about 3'", load("day,x\nMon,about 3\nTue,4\n", { columns = "x" }))
    refuses("line 1 has 2 cells, but the table has 3", load "1,2\n3,4,5\n6,7,8\n")
    refuses("line 202 has 3 cells", load(("1,2\n"):rep(201) .. "1,2,3\n"))
    refuses("line 1 has 2 names for 3 columns", load "a,b\n1,2,3\n")
    refuses("line 3: a quote is never closed", load('x,note\n1,a\n2,"b\n3,c\n', { columns = "x" }))
    refuses("line 4 is labelled as a total: {rows = 2}", load("k,x\na,1\nb,2\nTotal,3\n", { columns = "x" }))
    refuses("UTF%-16", load "\xFF\xFE1\0\n\0")
  end)

  it("asks where a mark is ambiguous", function()
    local text = "a;b\n1,234;5\n"
    refuses("line 2: '1,234' could have a decimal mark or a mark of thousands", load(text))
    support.same({ { 1.234, 5 } }, load(text, { decimal = "," }), 1e-7)
    gives({ { 1234, 5 } }, { "a", "b" }, load(text, { thousands = "," }))
    refuses("'1%.234' could have", load "1.234;5\n")
    refuses("pass {thousands = '%.'}", load "1.234,5;5\n2;3\n")
    gives({ { 1234.5, 5 } }, nil, load("1.234,5;5\n", { thousands = "." }))
    local spaced = "a;b\n1\u{A0}234,5;5\n-2\u{202F}000\u{202F}000;1 000\n"
    refuses("pass {thousands = ' '}", load(spaced))
    gives({ { 1234.5, 5 }, { -2e6, 1000 } }, { "a", "b" }, load(spaced, { thousands = " " }))
    refuses("has a comma, but the decimal mark is a point", load "1.5;2,5\n")
    refuses("two columns or one number", load "x\n1,5\n2,25\n")
    gives({ 1.5, 2.25 }, { "x" }, load("x\n1,5\n2,25\n", { decimal = "," }))
  end)

  it("reads integers exactly, or says that they do not fit", function()
    local int64 = { dtype = "int64" }
    gives({ math.maxinteger, math.mininteger, 3 }, nil, load("9223372036854775807\n-9223372036854775808\n3.0\n", int64))
    assert.equal(("\255"):rep(8), load("18446744073709551615", { dtype = "uint64" }):tobytes())
    for cell, dtype in pairs { ["128"] = "int8", ["-1"] = "uint8", ["1.5"] = "int32", NA = "int64", ["2"] = "bool",
      ["18446744073709551616"] = "uint64" } do
      refuses("does not fit in " .. dtype, load("0\n" .. cell, { dtype = dtype }))
    end
  end)

  it("rounds as the C library does", function()
    local cells = { "9007199254740993.0", "1e23", "4.9e-324", "1e400", "1e-999999999999", "0." .. ("3"):rep(40) }
    for i = #cells + 1, 30000 do
      cells[i] = ("%." .. math.random(0, 20) .. "e"):format((math.random() - 0.5) * 10.0 ^ math.random(-30, 30))
    end
    for i = #cells + 1, 60000 do
      cells[i] = ("%." .. math.random(0, 7) .. "f"):format((math.random() - 0.5) * 10.0 ^ math.random(0, 9))
    end
    for _, cell in ipairs { "1.2.3", "1-2", "1/2", "12\xFF", "-", "1.5x", "1234567.x" } do
      refuses("line 4.* is not a number", load("a,b\n0.5,1\n2,3\n4," .. cell))
    end
    local round = ca.device().fp64 and tonumber or function(cell) return support.to_float32(tonumber(cell)) end
    support.same(support.list(#cells, function(i) return round(cells[i]) end), load(table.concat(cells, "\n")))
  end)

  it("raises an error for misuse", function()
    support.fails("load: delimiter must be one of", function() ca.load("a.csv", { delimiter = "ab" }) end)
    support.fails("skip can't be negative", function() ca.load("a.csv", { skip = -1 }) end)
    support.fails("can't load as complex", function() ca.load("a.csv", { dtype = "complex64" }) end)
  end)
end)

describe("save of a table", function()
  if scratch.lacks ".csv" then
    return pending "libcsv is not installed"
  end
  local values = { { 0.1, -2 }, { NAN, math.huge } }

  it("separates cells as the extension or the options say", function()
    assert.equal("a,b\n0.1,-2\nnan,inf\n", save(".csv", values, { names = { "a", "b" } }))
    assert.equal("0.1\t-2\nnan\tinf\n", save(".tsv", values))
    assert.equal("0.1 -2\nnan inf\n", save(".txt", ca.array(values, { dtype = "float32" })))
    assert.equal("0,1;-2\nnan;inf\n", save(".csv", values, { decimal = "," }))
    assert.equal("1\n0\n", save(".csv", { true, false }))
    assert.equal("18446744073709551615\n", save(".csv", ca.array({ -1 }, { dtype = "uint64" })))
  end)

  it("writes one column so that it loads as one, under any name", function()
    local text = save(".csv", { 1.5, 2 }, { decimal = ",", names = { "sep=x" } })
    assert.equal('"sep=x"\n"1,5"\n2\n', text)
    gives({ 1.5, 2 }, { "sep=x" }, load(text))
    gives({ 1.5, 2.5 }, nil, load(save(".csv", { 1.5, 2.5 }, { decimal = "," })))
  end)

  it("writes floats that read back exactly", function()
    for _, dtype in ipairs(support.real_dtypes) do
      local numbers = support.list(2000, function() return math.random() * 10.0 ^ math.random(-30, 30) end)
      local array = ca.array(numbers, { dtype = dtype })
      assert.equal(array:tobytes(), load(save(".csv", array), { dtype = dtype }):tobytes())
    end
  end)

  it("keeps names as text", function()
    local names = { "=1+1", "2020", 'a,"b"\nc', "'@x", "it's", "# n" }
    local text = save(".csv", { { 1, 2, 3, 4, 5, 6 } }, { names = names })
    assert.equal("'=1+1,'2020,\"a,\"\"b\"\"\nc\",''@x,it's,\"# n\"\n1,2,3,4,5,6\n", text)
    gives({ { 1, 2, 3, 4, 5, 6 } }, names, load(text))
  end)

  it("ignores the locale, as loading does", function()
    if not os.setlocale "de_DE.UTF-8" then
      return pending "the package locales is not installed"
    end
    finally(function() os.setlocale "C" end)
    assert.equal("0.5\n", save(".csv", { 0.5 }))
    gives({ 0.5 }, nil, load("0.5" .. ("0"):rep(30)))
    assert.equal("0,5", ("%.1f"):format(0.5))
  end)

  it("raises an error for what is no table", function()
    support.fails("save: a table is {rows} or", function() ca.save("a.csv", ca.zeros { 1, 1, 1 }) end)
    support.fails("1 names do not match 2 columns", function() ca.save("a.csv", values, { names = { "a" } }) end)
    support.fails("name 2 is empty", function() ca.save("a.txt", values, { names = { "a", "" } }) end)
    support.fails("can't be complex", function() ca.save("a.csv", ca.zeros(1, { dtype = "complex64" })) end)
  end)
end)
