-- One line a job: a Lua expression, and the same in Python. bench/README.md has the other fields.
local jobs, area = {}, nil

local function job(fields)
  fields.area = area
  jobs[#jobs + 1] = fields
end

-- One job for each word, which replaces every "$". In Python, its ":" becomes ".".
local function each(words, fields)
  for word in words:gmatch "%S+" do
    local filled = {}
    for key, value in pairs(fields) do
      local text = key == 1 and word or word:gsub(":", ".")
      filled[key] = type(value) == "string" and value:gsub("%$", { ["$"] = text }) or value
    end
    job(filled)
  end
end

area = "create"
-- NumPy's zeros leaves the work to the first use of each page.
job { "zeros(n)", "xp.full(n, 0.0)", cupy = "xp.zeros(n)", torch = "xp.zeros(n, dtype=xp.float64, **on)" }
job { "ones(n)", "xp.ones(n, dtype=xp.float64, **on)" }
job { "full(n, 7, {dtype='uint8'})", "xp.full((n,), 7, dtype=xp.uint8, **on)" }
job { "range(1, n)", "xp.arange(1, n + 1, **on)" }
job { "linspace(0, 1, n)", "xp.linspace(0, 1, n, dtype=xp.float64, **on)" }
job { "eye(rows)", "xp.eye(rows, dtype=xp.float64, **on)" }
job { "complex(x, y)", "x + 1j * y", torch = "xp.complex(x, y)" }
job { "frombytes(x:tobytes(), {dtype='float32'})", "xp.frombuffer(x.tobytes(), 'float32').copy()",
  torch = "xp.frombuffer(bytearray(x.cpu().numpy()), dtype=xp.float32).cuda()" }
job { "array(d[{{1, n // 10}}]:totable())", "xp.array(d[:n // 10].tolist())", torch = false }

area = "arithmetic"
each("x+y x-y x*y x/y -x x*2+1 d+e d/e x+d i+j i*j l*l b+b h*h z*w z/w zd*zd x*b", { "$", "$" })
each("x//y x%y d%e i//j i%j i//7 l//7 l%7 b//7 i&j i<<j i>>j ~i mask&rare", { "$", "$" })
job { "bitwise_or(i, j)", "i | j" }
job { "i~j", "i ^ j" }
job { "i/j", "i / j", torch = "i.double() / j" }
job { "x^2", "x ** 2" }
job { "x^3", "x ** 3" }
job { "u^0.5", "u ** 0.5" }
job { "u^x", "u ** x" }
job { "v^d", "v ** d" }
job { "z^w", "z ** w", tolerance = 1e-4 }
job { "x:lt(y)", "x < y" }
job { "x:le(0)", "x <= 0" }
job { "d:gt(e)", "d > e" }
job { "b:ge(9)", "b >= 9" }
job { "i:eq(j)", "i == j" }
job { "l:ne(0)", "l != 0" }
each("minimum(x,y) maximum(d,e) clip(x,-1,1) clip(b,9,99) where(mask,x,y)", { "$", "xp.$" })
each("float64 int32", { "x:astype('$')", "cast(x, xp.$)" })
each("float32 int64", { "d:astype('$')", "cast(d, xp.$)" })
each("b l", { "$:astype('float32')", "cast($, xp.float32)" })
job { "i:astype('int8')", "cast(i, xp.int8)" }
each("m+row m+column column*row tall+triple", { "$", "$" })
job { "m:transpose()*2", "xp.multiply(m.T, 2, order='C')", cupy = "m.T * 2", torch = "copy(m.T * 2)" }
job { "x[{{1,-1,2}}]+y[{{2,-1,2}}]", "x[::2] + y[1::2]" }
job { "m[{{2,-2},{2,-2}}]*2", "m[1:-1, 1:-1] * 2" }

area = "math"
each("abs sign exp expm1 sin cos tan sinh cosh tanh floor ceil round isnan isinf isfinite", { "$(x)", "xp.$(x)" })
each("sqrt log log1p log2 log10", { "$(u)", "xp.$(u)" })
each("sin cos", { "a$(u-0.5)", "xp.arc$(u - 0.5)" })
each("x d", { "atan($)", "xp.arctan($)" })
each("x d", { "erf($)", "special.erf($)" })
each("x,y d,e", { "atan2($)", "xp.arctan2($)" })
each("x,y d,e", { "hypot($)", "xp.hypot($)" })
each("exp expm1 sin tan sinh tanh round", { "$(d)", "xp.$(d)" })
each("sqrt log log1p log10", { "$(v)", "xp.$(v)" })
job { "asin(v-0.5)", "xp.arcsin(v - 0.5)" }
each("abs angle exp log sqrt sin tanh", { "$(z)", "xp.$(z)" })
each("real imag", { "$(z):copy()", "copy(z.$)" })
job { "conj(z)", "z.conj()", torch = "z.conj_physical()" }
each("abs exp", { "$(zd)", "xp.$(zd)" })

area = "reduce"
each("sum mean min max", { "u:$()", "u.$()" })
each("v:sum d:max i:sum l:min b:sum b:max h:min none:any mask:sum u:all", { "$()", "$()" })
each("p:prod z:sum", { "$()", "$()", tolerance = 1e-3 })
each("x mask", { "$:count_nonzero()", "xp.count_nonzero($)" })
each("x:argmax() x:argmin() d:argmax() i:argmax() h:argmin()", { "$", "$", positions = true })
each("x:var() x:std() d:var()", { "$", "$", tolerance = 2e-3 })
job { "x:norm()", "xp.linalg.norm(x)", tolerance = 1e-3 }
job { "equal(x, x)", "xp.array_equal(x, x)", torch = "(x == x).all()" }
job { "allclose(x, x)", "xp.allclose(x, x)", torch = "xp.isclose(x, x).all()" }
job { "u[{{1,-1,2}}]:sum()", "u[::2].sum()" }
job { "m:transpose():sum()", "m.T.sum()" }
job { "m[{{2,-2},{2,-2}}]:max()", "m[1:-1, 1:-1].max()" }
for axis = 1, 2 do
  local ours, theirs = ("{axis=%d}"):format(axis), axis - 1 .. ")"
  each("m md mb tall flat", { "$:sum" .. ours, "$.sum(" .. theirs, tolerance = 1e-3 })
  job { "m:mean" .. ours, "m.mean(" .. theirs }
  job { "m:max" .. ours, "xp.amax(m, " .. theirs }
  each("m tall", { "$:argmax" .. ours, "$.argmax(" .. theirs, positions = true })
  job { "m:var" .. ours, "m.var(" .. theirs, torch = "m.var(" .. axis - 1 .. ", correction=0)" }
  job { "m:transpose():sum" .. ours, "m.T.sum(" .. theirs }
end
job { "tall:norm{axis=2}", "xp.linalg.norm(tall, axis=1)" }
job { "cube:sum{axis=2}", "cube.sum(1)" }
job { "cube:sum{axis={1,3}}", "cube.sum((0, 2))" }

area = "scan"
each("u v i mask", { "$:cumsum()", "$.cumsum(0)", tolerance = 1e-3 })
job { "p:cumprod()", "p.cumprod(0)" }
job { "x:cummax()", "xp.maximum.accumulate(x)", cupy = false, torch = "x.cummax(0)[0]" }
job { "m:cummin{axis=2}", "xp.minimum.accumulate(m, 1)", cupy = false, torch = "m.cummin(1)[0]" }
each("m flat", { "$:cumsum{axis=1}", "$.cumsum(0)" })
each("m tall", { "$:cumsum{axis=2}", "$.cumsum(1)" })
job { "tall:cumsum{axis=1}", "tall.cumsum(0)", torch = false, tolerance = 1e-3 }
each("x m", { "diff($)", "xp.diff($)" })
job { "m:diff{axis=1}", "xp.diff(m, 1, 0)" }

area = "arrange"
each("x b", { "$:copy()", "copy($)" })
each("m md mb tall flat", { "$:transpose():copy()", "copy($.T)" })
job { "cube:transpose{2,1,3}:copy()", "copy(cube.swapaxes(0, 1))" }
job { "cube:transpose():flatten()", "cube.T.flatten()", torch = "cube.permute(2, 1, 0).flatten()" }
job { "x:reshape{-1,10}:expand_dims(1):squeeze():copy()", "copy(x.reshape(-1, 10)[None].squeeze())" }
job { "row:broadcast_to{rows,columns}:copy()", "copy(xp.broadcast_to(row, (rows, columns)))" }
each("x m", { "$:flip(-1):copy()", "copy($[..., ::-1])", torch = "$.flip(-1)" })
job { "tall[{{},2}]:copy()", "copy(tall[:, 1])" }
job { "x:roll(7)", "xp.roll(x, 7)" }
job { "m:roll(7, {axis=2})", "xp.roll(m, 7, 1)" }
each("fftshift ifftshift", { "$(m)", "xp.fft.$(m)" })
job { "x:pad(7)", "xp.pad(x, 7)", torch = "F.pad(x, (7, 7))" }
job { "m:pad(3)", "xp.pad(m, 3)", torch = "F.pad(m, (3, 3, 3, 3))" }
job { "m:pad(3, {mode='reflect'})", "xp.pad(m, 3, 'reflect')", torch = "F.pad(m[None], (3, 3, 3, 3), 'reflect')" }
job { "row:tile(rows)", "xp.tile(row, (rows,))" }
job { "triple:tile(n//3)", "xp.tile(triple, (n // 3,))" }
job { "concatenate{x,y}", "xp.concatenate((x, y))" }
each("m,m tall,tall", { "concatenate({$}, {axis=2})", "xp.concatenate(($), 1)" })
job { "stack{x,y}", "xp.stack((x, y))" }
job { "stack({x,y}, {axis=2})", "xp.stack((x, y), 1)" }
job { "x:frames(16,8):copy()", "copy(xp.lib.stride_tricks.sliding_window_view(x, 16)[::8])",
  torch = "copy(x.unfold(0, 16, 8))" }

area = "select"
each("x[mask] x[rare] d[mask] b[mask] x[at] d[at] b[at] m[at_row]", { "$", "$" })
job { "tall[at//4+1]", "tall[(at + 1) // 4]" }
job { "m[{{},at_column}]", "m[:, at_column]" }
job { "edges:take(b//2+1)", "edges.take(b // 2)", torch = "edges.take((b // 2).long())" }
job { "m:take_along_axis(along)", "xp.take_along_axis(m, along, 1)", torch = "m.gather(1, along)" }
each("mask rare", { "where($)", "xp.flatnonzero($)", torch = "$.nonzero()", positions = true })
job { "nonzero(m:gt(0.5))", "xp.nonzero(m > 0.5)", torch = "(m > 0.5).nonzero(as_tuple=True)", positions = true }
job { "put(x:copy(), mask, 0)", "put(copy(x), mask, 0)" }
job { "put(x:copy(), mask, y[mask])", "put(copy(x), mask, y[mask])" }
job { "put(x:copy(), order, y)", "put(copy(x), order, y)" }
job { "put(x:copy(), {{1,-1,2}}, 0)", "put(copy(x), slice(None, None, 2), 0)" }
job { "x:copy():scatter_add(at, y)", "add_at(xp, copy(x), at, y)", torch = "x.index_add(0, at, y)" }
each("edges sorted", { "searchsorted($, y)", "xp.searchsorted($, y)", positions = true })
each("k b", { "bincount($)", "xp.bincount($)" })
job { "bincount(k, {weights=v})", "xp.bincount(k, v)" }
job { "histogram(x, {bins=64})", "xp.histogram(x, 64)[0]", torch = "xp.histc(x, 64)", tolerance = 1e-2 }
job { "histogram(x, {bins=edges})", "xp.histogram(x, edges)[0]", torch = false }
job { "select(2, reduce_by_key(runs, u))", "xp.add.reduceat(u, xp.flatnonzero(xp.diff(runs, prepend=0)))",
  cupy = false, torch = "xp.segment_reduce(u, 'sum', lengths=xp.unique_consecutive(runs, return_counts=True)[1])" }
job { "unique(x)", "xp.unique(x)" }
job { "unique(k, {counts=true})", "xp.unique(k, return_counts=True)" }
job { "unique(i, {inverse=true})", "xp.unique(i, return_inverse=True)" }

area = "sort"
each("x d i l h b m tall", { "$:sort()", "xp.sort($)", torch = "$.sort()[0]" })
job { "m:sort{axis=1}", "xp.sort(m, 0)", torch = "m.sort(0)[0]" }
job { "z:sort()", "xp.sort(z)", torch = false }
each("x d b m", { "$:argsort()", "$.argsort(kind='stable')", cupy = "$.argsort()", torch = "$.argsort(stable=True)",
  positions = true })
job { "select(2, sort_by_key(x, y))", "y[x.argsort(kind='stable')]", cupy = "y[x.argsort()]",
  torch = "y[x.argsort(stable=True)]" }
job { "lexsort{i,j}", "xp.lexsort(xp.stack((i, j)))", torch = false, positions = true }
each("x m", { "$:topk(10)", "xp.sort(xp.partition($, $.shape[-1] - 10)[..., -10:])[..., ::-1]", cupy = false,
  torch = "$.topk(10)[0]" })
each("u v", { "$:median()", "xp.median($)", torch = "$.quantile(0.5)" })
job { "m:median{axis=2}", "xp.median(m, 1)", torch = "m.median(1)[0]" }
job { "x:quantile{0.25,0.75}", "xp.quantile(x, [0.25, 0.75])", torch = "x.quantile(x.new_tensor([0.25, 0.75]))" }

area = "linear"
each("u,u v,v", { "dot($)", "xp.dot($)", tolerance = 1e-3 })
job { "outer(column, row)", "xp.outer(column[:, 0], row)" }
each("m,row m,slim square,square small,small tall,triple", { "matmul($)", "xp.matmul($)" })
job { "matmul(column:transpose(), m)", "column.T @ m" }
job { "matmul(flat, tall)", "flat @ tall", tolerance = 1e-3 }

area = "fft"
each("fft(z) ifft(z) fft(zd) rfft(x) fft(gz) rfft(g) irfft(gz) rfft(m)", { "$", "fft.$" })
job { "fft(z[{{1,prime}}])", "fft.fft(z[:prime])" }
job { "fft(gz, {axis=1})", "fft.fft(gz, None, 0)" }
each("fft2(gz) ifft2(gz) rfft2(g) irfft2(gz) fftn(cz) ifftn(cz) rfftn(g) irfftn(cz)", { "$", "fft.$" })
each("dct(g) idct(g) dct(x)", { "$", "fft.$", torch = false })
each("fftfreq rfftfreq", { "$(n)", "xp.fft.$(n)", torch = "xp.fft.$(n, dtype=xp.float64, **on)" })
job { "window('hann', n, {symmetric=true})", "xp.hanning(n)",
  torch = "xp.hann_window(n, False, dtype=xp.float64, **on)" }
job { "convolve(x, taps)", "xp.convolve(x, taps)", torch = "F.conv1d(x[None], taps.flip(0)[None, None], padding=8)",
  tolerance = 2e-3 }
job { "correlate(x, long)", "signal.oaconvolve(x, long[::-1], 'valid')", cupy = "xp.correlate(x, long)", torch = false }
job { "stft(x)", "fft.rfft(xp.lib.stride_tricks.sliding_window_view(x, 256)[::128] * hann)", cupy = false,
  torch = "xp.stft(x, 256, 128, window=hann, center=False, return_complex=True).T" }
job { "istft(spectra)[{{129,-129}}]", "signal.istft(spectra.T)[1] / 128", cupy = false,
  torch = "xp.istft(spectra.T, 256, 128, window=hann)" }
job { "welch(x)", "signal.welch(x)[1]", cupy = false, tolerance = 1e-3,
  torch = "(fft.rfft((x.unfold(0, 256, 128) - x.unfold(0, 256, 128).mean(1, True)) * hann).abs()**2).mean(0) * sides" }

area = "random"
local function draw(fields)
  fields.drawn, fields.torch = true, fields.torch or false
  job(fields)
end
draw { "rand(n)", "rng.random(n)", torch = "xp.rand(n, dtype=xp.float64, **on)" }
draw { "randn(n)", "rng.standard_normal(n)", torch = "xp.randn(n, dtype=xp.float64, **on)" }
draw { "rng:uniform(n, {dtype='float32'})", "rng.random(n, dtype='float32')", torch = "xp.rand(n, **on)" }
draw { "rng:normal(n, {dtype='float32'})", "rng.standard_normal(n, dtype='float32')", torch = "xp.randn(n, **on)" }
draw { "rng:integers(n, {high=999})", "rng.integers(1, 1000, n)", cupy = "rng.randint(1, 1000, n, 'int64')",
  torch = "xp.randint(1, 1000, (n,), **on)" }
draw { "rng:bits(n)", "rng.integers(0, 2**32, n, 'uint32')", cupy = "rng.randint(0, 2**32, n, 'uint32')" }
draw { "rng:bernoulli(n)", "rng.random(n, dtype='float32') < 0.5", torch = "xp.rand(n, **on) < 0.5" }
draw { "rng:exponential(n)", "rng.standard_exponential(n)", torch = "xp.empty_like(d).exponential_()" }
draw { "rng:lognormal(n)", "rng.lognormal(0, 1, n)", torch = "xp.empty_like(d).log_normal_(0, 1)" }
draw { "rng:gamma(n, {shape=2.5})", "rng.standard_gamma(2.5, n)" }
draw { "rng:beta(n, {a=2, b=3})", "rng.beta(2, 3, n)" }
draw { "rng:poisson(n, {lam=4})", "rng.poisson(4, n)", torch = "xp.poisson(xp.full_like(d, 4))" }
draw { "rng:binomial(n, {n=100, p=0.3})", "rng.binomial(100, 0.3, n)" }
draw { "rng:permutation(n)", "rng.permutation(n)", torch = "xp.randperm(n, **on)", positions = true }
draw { "rng:shuffle(x:copy())", "rng.permutation(x)", torch = "x[xp.randperm(n, **on)]" }
draw { "rng:choice(x, n)", "rng.choice(x, n)", torch = "x[xp.randint(n, (n,), **on)]" }

return jobs
