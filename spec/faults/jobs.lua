-- A job of each area. Each returns a string. `a` outlives the failures, and must keep its values.
return {
  ["fused arithmetic and writes"] = [[
    local b = a * 2
    local c = b:reshape { 8, -1 }:transpose():copy()
    b[{ { 2, -1 } }] = b[{ { 1, -2 } }]
    return tostring(c:sum { axis = 1 }) .. b:argmax() .. tostring(ca.concatenate { { 1 }, { 2.5 } })
  ]],
  ["transforms"] = [[return tostring(ca.irfft(ca.rfft(a:reshape { 8, -1 }) * 2)) .. tostring(a[{ { 1, 11 } }]:fft())]],
  ["sorting"] = [[return tostring(a:argsort()) .. tostring(a:topk(3)) .. a:median()]],
  ["selecting"] = [[
    local b = a:copy()
    b[ca.where(a:gt(50))] = a[a:gt(50)]:cumsum()
    return tostring(b)
  ]],
  ["random draws"] = [[
    local rng = ca.random.generator(5)
    return rng:normal(1000):max() .. tostring(rng:poisson(4, { lam = 3 }))
  ]],
  ["clFFT"] = [[return tostring(a[{ { 1, 64 } }]:fft { engine = "clfft" })]],
  ["counting"] = [[
    local values, counts = a:unique { counts = true }
    return tostring(values) .. tostring(counts) .. tostring((a:histogram { bins = 4 }))
  ]],
  ["a matrix product"] = [[return tostring(a:reshape { -1, 40 }:matmul(a[{ { 1, 800 } }]:reshape { 40, 20 }))]],
  ["a kernel in OpenCL C"] = [[
    local b = a:copy()
    local source = "kernel void up(global ${T} *a, float by) { a[get_global_id(0)] += by; }"
    ca.kernel { source = source, generic = "T" }:run({ global = #b }, b:flip(), 2)
    return tostring(b)
  ]],
  ["compiled functions"] = [[
    local b, step = a:copy(), 3
    ca.parallel(#b, function(i) b[i] = b[i] + step end)
    return tostring(ca.vectorize(function(x) return x > 50 and math.sqrt(x) or -x end)(b))
  ]],
  ["files"] = [[
    local texts = {}
    local part = a:reshape { -1, 2 }
    local head = part[{ { 1, 4 } }]
    for _, file in ipairs {
      { ".npy", part },
      { ".npz", { head = head } },
      { ".csv", head, { names = { "x", "y" } } },
      { ".png", head:astype "uint8" },
      { ".wav", head, { rate = 8000 } },
    } do
      assert(ca.save(STEM .. file[1], file[2], file[3]))
      local loaded = assert(ca.load(STEM .. file[1]))
      texts[#texts + 1] = tostring(file[1] == ".npz" and loaded.head or loaded)
    end
    return table.concat(texts)
  ]],
  ["large transfers"] = [[
    ca.tune { cpu_shaped = false } -- so that a CPU takes the path of a GPU's bus
    BYTES = BYTES or ("0123456789"):rep(1 << 20)
    return tostring(ca.frombytes(BYTES, { dtype = "uint8" }):tobytes() == BYTES)
  ]],
}
