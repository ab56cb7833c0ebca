#include "io/npy.h"

#include "array/view.h"
#include "io/chunks.h"
#include "io/file.h"
#include "io/npy_header.h"

#include <byteswap.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are written as memory lies");

enum { MOST_HEADER_BYTES = 1 << 14 };

static ca_status take(ca_npy_source *source, void *bytes, int64_t size) {
  if (size > source->bytes_left)
    return CA_FAIL(source->runtime, CA_BAD_INPUT, "truncated: the file ends inside its header");
  source->bytes_left -= size;
  return source->read(source, bytes, size);
}

static ca_status read_version(ca_npy_source *source, int *version) {
  unsigned char start[CA_NPY_MAGIC_BYTES + 2];
  CA_TRY(take(source, start, sizeof start));
  if (memcmp(start, CA_NPY_MAGIC, CA_NPY_MAGIC_BYTES) != 0)
    return CA_FAIL(source->runtime, CA_BAD_INPUT, "not a .npy file%s",
                   memcmp(start, "PK", 2) == 0 ? ", but an archive: name it .npz"
                   : start[0] == 0x80          ? ", but a Python pickle"
                                               : "");
  *version = start[CA_NPY_MAGIC_BYTES];
  if (*version >= 1 && *version <= 3) return CA_OK;
  return CA_FAIL(source->runtime, CA_BAD_INPUT, "unknown .npy version %d", *version);
}

static ca_status read_header(ca_npy_source *source, ca_npy_header *header) {
  char dictionary[MOST_HEADER_BYTES + 1];
  int version;
  uint32_t length = 0;
  CA_TRY(read_version(source, &version));
  CA_TRY(take(source, &length, version == 1 ? 2 : 4));
  int64_t kept = ca_min(length, MOST_HEADER_BYTES);
  CA_TRY(take(source, dictionary, kept));
  dictionary[kept] = '\0';
  CA_TRY(ca_npy_parse_header(source->runtime, dictionary, header));
  if (kept == length) return CA_OK;
  return CA_FAIL(source->runtime, CA_BAD_INPUT, "damaged .npy header: it claims %s",
                 ca_bytes_label(length).text);
}

static ca_status check_claim(const ca_npy_source *source, const ca_npy_header *header) {
  double claimed = header->element_size;
  for (int axis = 0; axis < header->shape.ndim; axis++) claimed *= (double)header->shape.dims[axis];
  if (claimed <= (double)source->bytes_left) return CA_OK;
  return CA_FAIL(source->runtime, CA_BAD_INPUT,
                 "truncated: shape %s needs %.0f bytes, but the file holds %" PRId64,
                 ca_shape_label(&header->shape).text, claimed, source->bytes_left);
}

static void swap_bytes(void *parts, int64_t count, int size) {
  uint16_t *shorts = parts;
  uint32_t *words = parts;
  uint64_t *longs = parts;
  if (size == 2)
    for (int64_t i = 0; i < count; i++) shorts[i] = bswap_16(shorts[i]);
  if (size == 4)
    for (int64_t i = 0; i < count; i++) words[i] = bswap_32(words[i]);
  if (size == 8)
    for (int64_t i = 0; i < count; i++) longs[i] = bswap_64(longs[i]);
}

static float from_half(uint16_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                    : exponent == 0 ? (float)fraction * 0x1p-24f
                                    : (float)(1024 + fraction) * 0x1p-25f * (float)(1 << exponent);
  return bits >> 15 ? -magnitude : magnitude;
}

// Gives `count` elements as the device wants them. The two places may be one if no size changes.
static void convert(const ca_npy_header *header, void *raw, int64_t count, ca_dtype dtype,
                    void *elements) {
  int parts = ca_dtype_kind(dtype) == CA_COMPLEX ? 2 : 1, size = header->element_size / parts;
  if (header->is_big_endian) swap_bytes(raw, count * parts, size);
  if (dtype == CA_BOOL)
    for (int64_t i = 0; i < count; i++) ((uint8_t *)elements)[i] = ((uint8_t *)raw)[i] != 0;
  if (header->element_size == ca_dtype_size(dtype)) return;
  for (int64_t i = 0; i < count * parts; i++)
    ((float *)elements)[i] =
        size == 2 ? from_half(((uint16_t *)raw)[i]) : (float)((double *)raw)[i];
}

static ca_status read_chunks(ca_npy_source *source, const ca_npy_header *header,
                             const ca_array *array, int64_t chunk, char *raw, char *elements) {
  int64_t size = ca_array_size(array), element = ca_dtype_size(array->dtype);
  for (int64_t first = 0; first < size; first += chunk) {
    int64_t count = ca_min(chunk, size - first);
    CA_TRY(take(source, raw, count * header->element_size));
    convert(header, raw, count, array->dtype, elements);
    CA_TRY(ca_buffer_write(ca_array_buffer(array), first * element, count * element, elements));
  }
  return CA_OK;
}

// A CPU's buffer is host memory, so reading straight into it saves a copy.
static ca_status read_in_place(ca_npy_source *source, const ca_npy_header *header,
                               const ca_array *array) {
  cl_command_queue queue = ca_array_device(array)->queue;
  cl_mem memory = ca_array_buffer(array)->memory;
  int64_t size = ca_storage_bytes(array->storage);
  cl_int code;
  void *bytes = clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, size,
                                   0, NULL, NULL, &code);
  CA_TRY(ca_check_cl(source->runtime, code, "upload an array"));
  ca_status status = take(source, bytes, size);
  if (status == CA_OK) convert(header, bytes, ca_array_size(array), array->dtype, bytes);
  code = clEnqueueUnmapMemObject(queue, memory, bytes, 0, NULL, NULL);
  CA_TRY(ca_device_enqueued(ca_array_device(array), code, "upload an array"));
  return status;
}

static ca_status read_elements(ca_npy_source *source, const ca_npy_header *header,
                               const ca_array *array) {
  int64_t element = ca_dtype_size(array->dtype);
  bool resizes = element != header->element_size;
  if (ca_array_size(array) == 0) return CA_OK;
  if (ca_array_device(array)->class == CA_CPU && !resizes &&
      ca_storage_bytes(array->storage) > CA_CHUNK_BYTES)
    return read_in_place(source, header, array);
  int64_t chunk = ca_min(ca_array_size(array), CA_CHUNK_BYTES / element);
  int64_t raw_bytes = ca_round_up(chunk * header->element_size, sizeof(double));
  char *raw = malloc(raw_bytes + (resizes ? chunk * element : 0));
  if (!raw) return CA_NO_HOST_MEMORY(source->runtime);
  ca_status status =
      read_chunks(source, header, array, chunk, raw, resizes ? raw + raw_bytes : raw);
  free(raw);
  return status;
}

static ca_dtype dtype_on(const ca_device *device, ca_dtype dtype) {
  if (device->profile.fp64) return dtype;
  return dtype == CA_FLOAT64 ? CA_FLOAT32 : dtype == CA_COMPLEX128 ? CA_COMPLEX64 : dtype;
}

ca_status ca_npy_read(ca_device *device, ca_npy_source *source, ca_array *result) {
  ca_npy_header header;
  CA_TRY(read_header(source, &header));
  CA_TRY(check_claim(source, &header));
  ca_shape stored = header.shape;
  int order[CA_MOST_AXES];
  for (int axis = 0; axis < stored.ndim; axis++) {
    order[axis] = header.is_fortran_order ? stored.ndim - 1 - axis : axis;
    stored.dims[order[axis]] = header.shape.dims[axis];
  }
  CA_SCOPED_ARRAY(array);
  CA_TRY(ca_array_new(device, dtype_on(device, header.dtype), &stored, &array));
  CA_TRY(read_elements(source, &header, &array));
  ca_array view = ca_view_permute(&array, order);
  ca_array_share(&view, result);
  return CA_OK;
}

static ca_status read_file(const ca_npy_source *source, void *bytes, int64_t size) {
  FILE *file = source->handle;
  if (fread(bytes, 1, size, file) == (size_t)size) return CA_OK;
  if (ferror(file)) return ca_system_failure(source->runtime);
  return CA_FAIL(source->runtime, CA_BAD_INPUT, "truncated while it was being read");
}

ca_status ca_npy_load(ca_device *device, const char *path, ca_array *result) {
  CA_SCOPED_FILE(file);
  int64_t size;
  CA_TRY(ca_file_open(device->runtime, path, &file, &size));
  ca_npy_source source = {device->runtime, size, read_file, file};
  return ca_npy_read(device, &source, result);
}

ca_status ca_npy_save(const char *path, const ca_array *array) {
  CA_SCOPED_OUTPUT(output);
  CA_SCOPED_CHUNKS(chunks);
  char header[CA_NPY_WRITTEN_HEADER_BYTES];
  CA_TRY(ca_output_open(ca_array_runtime(array), path, &output));
  CA_TRY(ca_chunks_open(array, 1, &chunks));
  CA_TRY(ca_output_write(&output, header, ca_npy_write_header(array, header)));
  while (ca_chunks_remain(&chunks)) {
    CA_TRY(ca_chunks_next(&chunks));
    CA_TRY(ca_output_write(&output, chunks.bytes, chunks.size));
  }
  return ca_output_commit(&output);
}
