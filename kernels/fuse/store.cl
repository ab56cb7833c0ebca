INLINE void ${name}_lanes(index_t i, ${name}_t value, index_t count, HOLES) { ${body} }
#define ${name}(i, value, count) ${name}_lanes(i, value, count, PASS_HOLES)
