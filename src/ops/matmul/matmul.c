#include "ops/matmul/matmul.h"

#include "device/runtime.h"
#include "fuse/write.h"
#include "ops/elementwise.h"
#include "ops/matmul/engines.h"
#include "ops/reduce.h"
#include "ops/reshape.h"

// A long product with a small result leaves too few blocks to share out, unless its depth is split.
enum { SMALL_RESULT = 256, LONG_DEPTH = 4096, FEW_COLUMNS = 8 };
enum { SMALL_RESULT_FOR_EACH_UNIT = 512, LONG_GPU_DEPTH = 1024 };
// Below these, CLBlast's tiles are mostly padding, and its first build is not worth the wait.
enum { LEAST_CLBLAST_SIDE = 64, LEAST_CLBLAST_PRODUCTS = 1 << 27 };

// Both as stacks of matrices.
typedef struct factors {
  ca_array a, b;
  ca_shape stack; // their leading axes, broadcast
  ca_dtype dtype;
  ca_product product;
} factors;

static int64_t from_end(const ca_array *array, int axis) {
  return array->shape.dims[array->shape.ndim - axis];
}

static ca_shape stack_of(const ca_array *array) {
  ca_shape stack = array->shape;
  stack.ndim -= 2;
  return stack;
}

static ca_shape with_matrix(ca_shape stack, int64_t rows, int64_t columns) {
  stack.dims[stack.ndim++] = rows;
  stack.dims[stack.ndim++] = columns;
  return stack;
}

static ca_status refuse(const ca_array *a, const ca_array *b, const char *fault) {
  return CA_FAIL(ca_array_runtime(a), CA_BAD_INPUT, "shapes %s and %s %s",
                 ca_shape_label(&a->shape).text, ca_shape_label(&b->shape).text, fault);
}

static ca_status match(const ca_array *a, const ca_array *b, factors *self) {
  ca_runtime *runtime = ca_array_runtime(a);
  CA_TRY(ca_check_same_device(ca_array_device(a), b));
  if (a->shape.ndim == 0 || b->shape.ndim == 0)
    return refuse(a, b, "need an axis each: use * for a scalar");
  self->a = a->shape.ndim == 1 ? ca_view_insert_axis(a, 0, 1, 0) : *a;
  self->b = b->shape.ndim == 1 ? ca_view_insert_axis(b, 1, 1, 0) : *b;
  if (from_end(&self->a, 1) != from_end(&self->b, 2))
    return refuse(a, b, "do not match along the axis that is summed");
  self->stack = stack_of(&self->a);
  ca_shape other = stack_of(&self->b);
  if (ca_shape_broadcast(runtime, &self->stack, &other) != CA_OK)
    return refuse(a, b, "do not broadcast along the axes before their matrices");
  self->dtype = ca_dtype_promote(ca_array_device(a), a->dtype, b->dtype);
  ca_shape shape = with_matrix(self->stack, from_end(&self->a, 2), from_end(&self->b, 1));
  CA_TRY(ca_shape_check(runtime, &shape, ca_dtype_size(self->dtype)));
  self->product = (ca_product){.batch = ca_shape_size(&self->stack),
                               .rows = from_end(&self->a, 2),
                               .depth = from_end(&self->a, 1),
                               .columns = from_end(&self->b, 1)};
  return CA_OK;
}

// Gives {1, rows, columns} for a factor that every product shares, and otherwise the whole batch.
static ca_status flatten_stack(const factors *self, const ca_array *factor, ca_array *result) {
  int64_t rows = from_end(factor, 2), columns = from_end(factor, 1);
  ca_shape own = stack_of(factor), shape = with_matrix(self->stack, rows, columns);
  ca_shape flat = {3, {ca_shape_size(&own) == 1 ? 1 : self->product.batch, rows, columns}};
  CA_TRY(ca_cast(factor, self->dtype, result));
  ca_array view = *result;
  if (ca_shape_size(&own) != flat.dims[0]) CA_TRY(ca_view_broadcast(result, &shape, &view));
  return ca_reshape(&view, &flat, result);
}

static bool is_better_summed(const ca_device *device, const ca_product *product) {
  int64_t size = product->batch * product->rows * product->columns;
  if ((double)size * (double)product->depth > CA_MOST_ELEMENTS) return false;
  if (product->rows == 1 || product->columns == 1) return true;
  if (device->profile.cpu_shaped) return product->depth >= LONG_DEPTH && size <= SMALL_RESULT;
  return product->depth >= LONG_GPU_DEPTH &&
         size <= SMALL_RESULT_FOR_EACH_UNIT * device->profile.compute_units;
}

// A fused reduction reads each factor where it lies.
static ca_status sum_products(const ca_array *a, const ca_array *b, ca_array *result) {
  ca_array left = ca_view_insert_axis(a, 3, 1, 0), right = ca_view_insert_axis(b, 1, 1, 0);
  // A few columns would leave most of a CPU's lanes idle, so the lanes go along the depth.
  bool narrow = ca_array_device(a)->profile.cpu_shaped && from_end(b, 1) < FEW_COLUMNS;
  int depth = narrow ? 3 : 2;
  left = ca_view_move_axis(&left, 2, depth);
  right = ca_view_move_axis(&right, 2, depth);
  CA_TRY(ca_apply_binary(CA_MULTIPLY, &left, &right, result));
  CA_TRY(ca_reduce(CA_SUM, result, 1u << depth, result));
  return ca_cast(result, a->dtype, result);
}

// CLBlast makes buffers of its own, which a host's limits would not cover.
static bool suits_clblast(ca_device *device, ca_dtype dtype, const ca_product *product) {
  return !device->profile.cpu_shaped && !device->runtime->quota && !device->runtime->restricted &&
         ca_min(product->depth, ca_min(product->rows, product->columns)) >= LEAST_CLBLAST_SIDE &&
         (double)product->rows * product->columns * product->depth >= LEAST_CLBLAST_PRODUCTS &&
         ca_clblast_check(device, dtype, product) == CA_OK;
}

static ca_status multiply(const factors *self, ca_matmul_engine engine, ca_array *result) {
  ca_device *device = ca_array_device(&self->a);
  ca_product product = self->product;
  CA_SCOPED_ARRAY(a);
  CA_SCOPED_ARRAY(b);
  CA_TRY(flatten_stack(self, &self->a, &a));
  CA_TRY(flatten_stack(self, &self->b, &b));
  if (b.shape.dims[0] == 1) product.rows *= product.batch, product.batch = 1;
  product.a_step = a.shape.dims[0] > 1 ? product.rows * product.depth : 0;
  product.b_step = b.shape.dims[0] > 1 ? product.depth * product.columns : 0;
  bool tiled = engine != CA_MATMUL_CLBLAST && ca_suits_tiled_product(device, self->dtype, &product);
  // The tiles are tuned for NVIDIA's GPUs, and CLBlast for many.
  if (tiled && (device->profile.inline_ptx || engine != CA_MATMUL_AUTO ||
                !suits_clblast(device, self->dtype, &product)))
    return ca_tiled_product(&a, &b, &product, result);
  const ca_algorithm *native =
      ca_suits_vector_product(&a, &b, &product) ? &ca_vector_product : &ca_blocked_product;
  if (engine != CA_MATMUL_CLBLAST && native != &ca_vector_product &&
      is_better_summed(device, &product))
    return sum_products(&a, &b, result);
  if (engine == CA_MATMUL_CLBLAST) CA_TRY(ca_clblast_check(device, self->dtype, &product));
  if (engine == CA_MATMUL_AUTO && suits_clblast(device, self->dtype, &product))
    engine = CA_MATMUL_CLBLAST;
  ca_algorithm_call call = {engine == CA_MATMUL_CLBLAST ? &ca_clblast_product : native,
                            self->dtype,
                            (ca_array[]){a, b},
                            2,
                            &product,
                            sizeof product};
  ca_shape shape = {3, {product.batch, product.rows, product.columns}};
  return ca_node_algorithm(device, &call, &shape, result);
}

ca_status ca_matmul(const ca_array *a, const ca_array *b, ca_matmul_engine engine,
                    ca_array *result) {
  factors self;
  CA_TRY(match(a, b, &self));
  ca_shape shape = self.stack;
  if (a->shape.ndim > 1) shape.dims[shape.ndim++] = self.product.rows;
  if (b->shape.ndim > 1) shape.dims[shape.ndim++] = self.product.columns;
  ca_scalar zero = ca_integer_scalar(0);
  if (ca_array_size(a) == 0 || ca_array_size(b) == 0)
    return ca_fill(ca_array_device(a), self.dtype, &shape, &zero, result);
  CA_SCOPED_ARRAY(products);
  CA_TRY(multiply(&self, engine, &products));
  return ca_reshape(&products, &shape, result);
}
