---@meta

---@alias clarray.Norm "backward"|"ortho"|"forward"
---@alias clarray.Engine "templates"|"clfft"
---@alias clarray.WindowName "hann"|"hamming"|"blackman"|"blackmanharris"|"flattop"|"boxcar"|"bartlett"

---@class clarray.FftOptions
---@field n? integer The transform's length; the input is cut or padded with zeros.
---@field keep? integer Gives only this many of the results.
---@field axis? integer
---@field norm? clarray.Norm
---@field engine? clarray.Engine

---@class clarray.FftnOptions
---@field shape? integer[] The length along each of the axes.
---@field axes? integer[]
---@field norm? clarray.Norm
---@field engine? clarray.Engine

---@class clarray.FrameOptions
---@field size? integer Samples in a frame.
---@field hop? integer Samples from one frame's start to the next one's.
---@field window? clarray.WindowName|clarray.ArrayLike
---@field engine? clarray.Engine

---@class clarray.WelchOptions: clarray.FrameOptions
---@field rate? number Samples a second.
---@field scaling? "density"|"spectrum"
---@field detrend? boolean Whether to take each frame's mean away.

---@class clarray.DctOptions
---@field type? 1|2|3|4
---@field n? integer
---@field axis? integer
---@field norm? clarray.Norm

---@class clarray.ConvolveOptions
---@field mode? "full"|"same"|"valid"
---@field method? "auto"|"direct"|"fft"|"overlap_save"

---@class clarray
---A length from `least` up that transforms quickly.
---@field fast_length fun(least: integer): integer
---@field fft fun(array: clarray.ArrayLike, options?: clarray.FftOptions): clarray.Array
---@field ifft fun(array: clarray.ArrayLike, options?: clarray.FftOptions): clarray.Array
---@field rfft fun(array: clarray.ArrayLike, options?: clarray.FftOptions): clarray.Array
---@field irfft fun(array: clarray.ArrayLike, options?: clarray.FftOptions): clarray.Array
---The whole frames of the last axis, as a view.
---@field frames fun(array: clarray.ArrayLike, size: integer, hop: integer): clarray.Array
