// The start of every program.
#define GROUP ${group}
#define WIDE_INDEX ${wide_index}
#define CPU_SHAPED ${cpu_shaped}
#define INLINE_PTX ${inline_ptx}
#define HAS_FP64 ${fp64}

// Fusing must not change a value, so only an explicit fma skips a rounding.
#pragma OPENCL FP_CONTRACT OFF
#if HAS_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Oclgrind ignores -w, and counts warnings on stderr.
#pragma clang diagnostic ignored "-Weverything"

#ifdef POCL_DEVICE_ADDRESS_BITS
#define POCL 1
#else
#define POCL 0
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)

// Oclgrind, which compiles to SPIR, aborts on what LLVM leaves of an inlined `restrict`.
#ifdef __SPIR__
#define restrict
#endif

#define KIND_BOOLEAN 0
#define KIND_INTEGER 1
#define KIND_REAL 2
#define KIND_COMPLEX 3

// Clang's own vector operations compile to less than a CPU driver's library functions do.
#if CPU_SHAPED && defined(__clang__)
#define CLANG_VECTORS 1
#else
#define CLANG_VECTORS 0
#endif

// Any address will do. OpenCL's own prefetch does nothing in PoCL.
#if CLANG_VECTORS && POCL
#define PREFETCH(at) __builtin_prefetch((const void *)(size_t)(at))
#else
#define PREFETCH(at) (void)0
#endif

// Keeps a CPU's compiler from gathering and scattering, which is slower than loads and stores.
#if CPU_SHAPED
#define ONE_BY_ONE volatile
#else
#define ONE_BY_ONE
#endif
#if POCL // see write_plain
constant uchar a_constant = 1;
#endif

// An axis_t holds a length, the multiplier and shift that divide by it, and a stride.
#if WIDE_INDEX
typedef ulong index_t;
typedef ulong4 axis_t;
#else
typedef uint index_t;
typedef uint4 axis_t;
#endif

#define GROUP_ID ((index_t)get_group_id(0))
#define LOCAL_ID (GROUP == 1 ? 0u : (uint)get_local_id(0))

INLINE index_t axis_length(axis_t axis) { return axis.x; }
INLINE index_t axis_stride(axis_t axis) { return axis.w; }
INLINE long axis_signed_stride(axis_t axis) { return WIDE_INDEX ? (long)axis.w : (int)axis.w; }

INLINE index_t axis_divide(index_t i, axis_t axis) {
#if WIDE_INDEX
  return (mul_hi(i, axis.y) + i) >> axis.z;
#else
  return ((uint)((ulong)i * axis.y >> 32) + i) >> axis.z;
#endif
}

// Divides *i by the axis's length, and returns the remainder.
INLINE index_t axis_peel(index_t *i, axis_t axis) {
  index_t whole = *i;
  *i = axis_divide(whole, axis);
  return whole - *i * axis_length(axis);
}

// How a fused access finds its elements, as in src/fuse/step.h.
#define ACCESS_ALIGNED 1
#define ACCESS_NEIGHBOURS 2
#define ACCESS_REPEATS 4
#define ACCESS_ONE_ROW 8
#define ACCESS_CYCLES 16

// Where element i of a view lies, and its place along the last axis. Negative strides wrap.
INLINE index_t locate(index_t offset, index_t i, const axis_t *axes, int rank, index_t *column) {
  UNROLL for (int a = rank - 1; a >= 0; a--) {
    index_t coordinate = a > 0 ? axis_peel(&i, axes[a]) : min(i, axis_length(axes[0]) - 1);
    if (a == rank - 1) *column = coordinate;
    offset += coordinate * axis_stride(axes[a]);
  }
  return offset;
}
