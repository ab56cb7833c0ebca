typedef ${type} ${name}_t;
typedef ${element} ${name}_element_t;
#define ${name}_LANES ${lanes}
#define ${name}_KIND ${kind}
#define ${name}_fn(function) function##_${suffix}
