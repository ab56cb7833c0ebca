#include "io/picture.h"

#include "device/shared_library.h"
#include "io/chunks.h"
#include "io/file.h"

#include <png.h>
#include <stdlib.h>

// clang-format off
#define PNG_FUNCTIONS(X) \
  X(png_create_read_struct) X(png_create_write_struct) X(png_create_info_struct) \
  X(png_destroy_read_struct) X(png_destroy_write_struct) X(png_init_io) \
  X(png_set_user_limits) X(png_set_swap) X(png_set_expand) \
  X(png_set_interlace_handling) X(png_read_info) X(png_read_update_info) X(png_read_row) \
  X(png_read_end) X(png_get_image_width) X(png_get_image_height) X(png_get_rowbytes) \
  X(png_get_channels) X(png_get_bit_depth) X(png_set_IHDR) X(png_write_info) X(png_write_row) \
  X(png_write_end)
// clang-format on
CA_SHARED_LIBRARY(libpng, PNG_FUNCTIONS, "libpng16", "libpng16.so.16")

// libpng reports a fault by a jump, past any cleanup, so everything that is held lives here.
typedef struct codec {
  libpng lib;
  ca_runtime *runtime;
  png_structp reader, writer;
  png_infop info;
  FILE *file;
  unsigned char *pixels;
  jmp_buf on_fault;
} codec;

// The handler can't ask libpng for its context without first having libpng's functions.
static _Thread_local codec *running;

static void report_fault(png_structp png, const char *reason) {
  (void)png;
  if (running->reader && feof(running->file))
    ca_set_message(running->runtime, "the PNG file is truncated");
  else if (running->reader)
    ca_set_message(running->runtime, "not a valid PNG file: %s", reason);
  else if (ferror(running->file))
    ca_system_failure(running->runtime);
  else
    ca_set_message(running->runtime, "%s", reason);
  longjmp(running->on_fault, 1);
}

static void ignore_warning(png_structp png, const char *text) { (void)png, (void)text; }

static void close_codec(codec *self) {
  if (self->reader) self->lib.png_destroy_read_struct(&self->reader, &self->info, NULL);
  if (self->writer) self->lib.png_destroy_write_struct(&self->writer, &self->info);
  free(self->pixels);
  running = NULL;
}

static ca_status open_codec(codec *self, bool writes) {
  const libpng *lib = &self->lib;
  CA_TRY(open_libpng(self->runtime, &self->lib));
  png_structp png = (writes ? lib->png_create_write_struct : lib->png_create_read_struct)(
      PNG_LIBPNG_VER_STRING, NULL, report_fault, ignore_warning);
  *(writes ? &self->writer : &self->reader) = png;
  if (!(self->info = lib->png_create_info_struct(png))) return CA_NO_HOST_MEMORY(self->runtime);
  running = self;
  lib->png_init_io(png, self->file);
  lib->png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  return CA_OK;
}

static ca_status read_header(codec *self, int64_t file_size, ca_shape *shape) {
  const libpng *lib = &self->lib;
  lib->png_read_info(self->reader, self->info);
  int64_t height = lib->png_get_image_height(self->reader, self->info),
          width = lib->png_get_image_width(self->reader, self->info);
  double claimed = (double)height * lib->png_get_rowbytes(self->reader, self->info);
  *shape = (ca_shape){2, {height, width}};
  if (claimed <= (double)file_size * CA_MOST_DEFLATE_RATIO) return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT, "truncated: a file of %s can't hold %s pixels",
                 ca_bytes_label(file_size).text, ca_shape_label(shape).text);
}

static ca_status read_pixels(codec *self, int64_t file_size, ca_shape *shape, ca_dtype *dtype) {
  const libpng *lib = &self->lib;
  if (setjmp(self->on_fault)) return CA_BAD_INPUT;
  CA_TRY(read_header(self, file_size, shape));
  lib->png_set_expand(self->reader);
  lib->png_set_swap(self->reader);
  int passes = lib->png_set_interlace_handling(self->reader);
  lib->png_read_update_info(self->reader, self->info);
  shape->dims[2] = lib->png_get_channels(self->reader, self->info);
  shape->ndim += shape->dims[2] > 1;
  *dtype = lib->png_get_bit_depth(self->reader, self->info) == 16 ? CA_UINT16 : CA_UINT8;
  size_t row_bytes = lib->png_get_rowbytes(self->reader, self->info);
  if (!(self->pixels = calloc(shape->dims[0], row_bytes))) return CA_NO_HOST_MEMORY(self->runtime);
  for (int pass = 0; pass < passes; pass++)
    for (int64_t row = 0; row < shape->dims[0]; row++)
      lib->png_read_row(self->reader, self->pixels + row * row_bytes, NULL);
  lib->png_read_end(self->reader, NULL);
  return CA_OK;
}

ca_status ca_picture_load(ca_device *device, const char *path, ca_array *pixels) {
  CA_SCOPED_FILE(file);
  int64_t size;
  CA_TRY(ca_file_open(device->runtime, path, &file, &size));
  __attribute__((cleanup(close_codec))) codec self = {.runtime = device->runtime, .file = file};
  ca_shape shape;
  ca_dtype dtype;
  CA_TRY(open_codec(&self, false));
  CA_TRY(read_pixels(&self, size, &shape, &dtype));
  return ca_array_upload(device, dtype, &shape, self.pixels, pixels);
}

static int64_t channels_of(const ca_shape *shape) { return shape->ndim == 3 ? shape->dims[2] : 1; }

ca_status ca_picture_check(const ca_array *pixels) {
  const ca_shape *shape = &pixels->shape;
  if (shape->ndim < 2 || shape->ndim > 3 || channels_of(shape) > 4 || ca_array_size(pixels) == 0 ||
      ca_max(shape->dims[0], shape->dims[1]) > PNG_UINT_31_MAX)
    return CA_FAIL(ca_array_runtime(pixels), CA_BAD_INPUT,
                   "a picture is {height, width} or {height, width, 1 to 4}, with 1 to 2^31 - 1 "
                   "pixels a side, not %s",
                   ca_shape_label(shape).text);
  if (pixels->dtype == CA_UINT8 || pixels->dtype == CA_UINT16 || pixels->dtype == CA_BOOL)
    return CA_OK;
  return CA_FAIL(ca_array_runtime(pixels), CA_BAD_INPUT,
                 "a picture is uint8, uint16 or bool, not %s: scale it to 0..255, then use "
                 ":round():clip(0, 255):astype('uint8')",
                 ca_dtype_name(pixels->dtype));
}

static ca_status write_pixels(codec *self, const ca_array *pixels, ca_chunks *rows) {
  static const int colours[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
  const libpng *lib = &self->lib;
  const ca_shape *shape = &pixels->shape;
  if (setjmp(self->on_fault)) return CA_BAD_INPUT;
  int64_t sample = ca_dtype_size(pixels->dtype), row_length = shape->dims[1] * channels_of(shape);
  CA_TRY(ca_chunks_open(pixels, row_length, rows));
  lib->png_set_IHDR(self->writer, self->info, shape->dims[1], shape->dims[0], 8 * sample,
                    colours[channels_of(shape) - 1], PNG_INTERLACE_NONE,
                    PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  lib->png_write_info(self->writer, self->info);
  lib->png_set_swap(self->writer);
  while (ca_chunks_remain(rows)) {
    CA_TRY(ca_chunks_next(rows));
    unsigned char *bytes = (unsigned char *)rows->bytes;
    if (pixels->dtype == CA_BOOL)
      for (int64_t at = 0; at < rows->size; at++) bytes[at] *= UINT8_MAX;
    for (int64_t at = 0; at < rows->size; at += row_length * sample)
      lib->png_write_row(self->writer, bytes + at);
  }
  lib->png_write_end(self->writer, NULL);
  return CA_OK;
}

ca_status ca_picture_write(FILE *file, const ca_array *pixels) {
  CA_SCOPED_CHUNKS(rows);
  __attribute__((cleanup(close_codec)))
  codec self = {.runtime = ca_array_runtime(pixels), .file = file};
  CA_TRY(open_codec(&self, true));
  return write_pixels(&self, pixels, &rows);
}

ca_status ca_picture_save(const char *path, const ca_array *pixels) {
  CA_SCOPED_OUTPUT(output);
  CA_TRY(ca_output_open(ca_array_runtime(pixels), path, &output));
  CA_TRY(ca_picture_write(output.file, pixels));
  return ca_output_commit(&output);
}
