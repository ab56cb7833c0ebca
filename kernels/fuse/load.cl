INLINE ${name}_t ${name}_lanes(index_t i, HOLES) { ${body} }
#define ${name}(i) ${name}_lanes(i, PASS_HOLES)
