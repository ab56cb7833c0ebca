INLINE ${name}_t ${name}_lanes(index_t i, ${incoming} value, HOLES) { ${body} }
#define ${name}(i, value) ${name}_lanes(i, value, PASS_HOLES)
