// An element function on complex64, whose unsigned results are in the order of a sort.
#define NAN_PART 0xff000001u

// Both zeros have one key, and so have all NaNs.
INLINE VECTOR(uint) FN(part_key)(R part) {
  const VECTOR(uint) infinity = 0x7f800000u, bits = PASTE(as_, VECTOR(uint))(part);
  const VECTOR(uint) size = bits & 0x7fffffffu;
  return size > infinity ? (VECTOR(uint))(NAN_PART)
         : bits == size  ? infinity + size
                         : infinity - size;
}

// After the numbers come those whose imaginary part alone is NaN, and then the rest.
INLINE VECTOR(ulong) FN(pair_key)(T a) {
  const VECTOR(uint) re = FN(part_key)(a.re), im = FN(part_key)(a.im);
  const VECTOR(uint) high = re == NAN_PART ? re + 1 : im == NAN_PART ? im : re;
  const VECTOR(uint) low = high == NAN_PART ? re : im;
  return CONVERT(VECTOR(ulong), high) << 32 | CONVERT(VECTOR(ulong), low);
}

#undef NAN_PART
