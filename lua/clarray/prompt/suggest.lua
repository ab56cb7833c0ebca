-- Guesses what was meant by a name that the library does not have.
---@type clarray, clarray.Support
local ca = ...

local suggest = {}

---@param text string lines of "name name: advice"
---@return table<string, string>
local function advice_table(text)
  local advice = {}
  for names, line in text:gmatch "([^:\n]+): ([^\n]+)" do
    for name in names:gmatch "%S+" do
      advice[name] = line
    end
  end
  return advice
end

-- What NumPy, Torch and ArrayFire call things, where spelling alone would not lead here.
local FUNCTIONS = advice_table [[
arange seq: use range(first, last, step), which includes its last value
asarray tensor Tensor FloatTensor DoubleTensor from_numpy: use array
empty: use zeros
constant fill: use full, or a[{}] = value
zeros_like ones_like empty_like full_like: use zeros, ones or full with a.shape and {dtype = a.dtype}
identity: use eye
tolist numpy host: use totable
dims: use a.shape
dim nDimension: use a.ndim
numel nElement elements: use a.size
len length: use #a
type float double int long cast as: use astype
clone contiguous ascontiguousarray: use copy
view moddims resize: use reshape
ravel flat: use flatten
T t permute swapaxes moveaxis reorder: use transpose
unsqueeze newaxis: use expand_dims
expand: use broadcast_to
narrow select sub slice: index with a[{{first, last}}]
cat concat join hstack vstack append: use concatenate or stack
repeatTensor: use tile
mul cmul: use multiply, or *
div cdiv: use divide, or /
pow: use power, or ^
mod fmod remainder: use modulo, or %
less: use lt
less_equal: use le
greater: use gt
greater_equal: use ge
not_equal: use ne
array_equal: use equal
logical_and logical_or logical_not logical_xor: use the operators &, | and ~
absolute: use abs
clamp: use clip
amax: use max
amin: use min
average: use mean
stdev: use std
accum: use cumsum
percentile: use quantile, with q from 0 to 1
nanmean nansum nanmin nanmax nanstd nanmedian nanquantile: drop the NaNs first, with a[~a:isnan()]
flatnonzero argwhere find: use where or nonzero
index gather index_select: use take or take_along_axis
maskedSelect: index with a[mask]
histc: use histogram
mm mv bmm: use matmul
linalg: matmul, dot, outer and norm are in the module itself
hanning hann hamming blackman: use window(name, n)
fftconvolve conv: use convolve
spectrogram: use stft
randu: use rand
randint: use a generator's integers
randperm: use a generator's permutation
standard_normal: use randn, or a generator's normal
manualSeed manual_seed setSeed: use ca.seed
default_rng RandomState: use ca.random.generator(seed)
loadtxt genfromtxt imread read_csv: use load
savetxt savez imwrite imsave: use save
imshow: use image
scatter: use plot with {style = "points"}, or a[indices] = values
cuda cpu: use to(device)
synchronize: use sync
pi: use math.pi
inf: use math.huge
nan: use 0 / 0
]]

-- An option or a value elsewhere, and its names here.
local WORDS = advice_table [[
dim dims axis axes: axis axes
type: dtype
reverse desc: descending
nperseg n_fft nfft: size n
hop_length step: hop
fs sr samplerate: rate
loc: mean
scale sigma: std
sep: delimiter
usecols: columns
return_counts: counts
return_inverse: inverse
float f32: float32
double f64: float64
int: int32
long: int64
byte: uint8
complex: complex128
hanning: hann
]]

-- Letters added, dropped, changed or swapped.
---@param a string
---@param b string
---@return integer
local function edits(a, b)
  local rows = {}
  for i = 0, #a do
    local row = { [0] = i }
    rows[i] = row
    for j = 1, #b do
      local changed = a:byte(i) == b:byte(j) and 0 or 1
      row[j] = i == 0 and j or math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + changed)
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
  end
  return rows[#a][#b]
end

---@param word string
---@param names string[]
---@return string # "; did you mean 'name'?", or ""
local function nearest(word, names)
  local best, least = {}, math.min((#word + 1) // 3, 2)
  local plain = word:lower():gsub("_", "")
  table.sort(names)
  for _, name in ipairs(#word <= 40 and names or {}) do
    local distance = edits(plain, (name:gsub("_", "")))
    if distance < least then
      best, least = {}, distance
    end
    best[#best + 1] = distance == least and #best < 3 and name or nil
  end
  return #best > 0 and ("; did you mean '%s'?"):format(table.concat(best, "' or '")) or ""
end

---The end of a message about a word that is not among `choices`.
---@param word string
---@param choices string "first, second"
---@return string
function suggest.choice(word, choices)
  local names = {}
  for name in choices:gmatch "[^, ]+" do
    names[#names + 1] = name
    if (" " .. (WORDS[word] or "") .. " "):find(" " .. name .. " ", 1, true) then
      return nearest(name, { name })
    end
  end
  return nearest(word, names)
end

---The end of a message about a name that `owner` lacks.
---@param word string
---@param owner table|clarray.Array
---@return string
function suggest.name(word, owner)
  local is_array = ca.is_array(owner)
  local names = is_array and { "shape", "dtype", "ndim", "size" } or {}
  for name in pairs(is_array and ca or owner) do
    names[#names + 1] = type(name) == "string" and name or nil
  end
  if rawget(ca, word) then
    return ("; use ca.%s"):format(word)
  elseif not is_array and rawget(getmetatable(ca.random.generator(0)).__index, word) then
    return ("; use ca.random.generator(seed):%s"):format(word)
  end
  local hint = FUNCTIONS[word] and "; " .. FUNCTIONS[word] or nearest(word, names)
  return hint ~= "" and hint or "; ca.help() lists what there is"
end

return suggest
