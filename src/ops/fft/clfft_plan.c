#include "ops/fft/clfft_plan.h"

#include "device/cxx_clash.h"
#include "device/runtime.h"
#include "device/trace.h"

#include <clFFT.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

struct ca_clfft_plan {
  ca_device *device;
  clfftPlanHandle handle;
  clfftDirection direction;
  size_t scratch_bytes;
};

// Threads that bake at once make clFFT abort, so one lock covers every call.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static enum { UNUSED, READY, TORN_DOWN } state;
static locale_t c_locale;

// Without a teardown clFFT complains at exit, and a second one may abort.
static void tear_down(void) {
  pthread_mutex_lock(&lock);
  state = TORN_DOWN;
  clfftTeardown();
  pthread_mutex_unlock(&lock);
}

static void set_up(void) {
  clfftSetupData data = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
  if (!c_locale) c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (c_locale && clfftSetup(&data) == CLFFT_SUCCESS && atexit(tear_down) == 0) state = READY;
}

// clFFT prints numbers into its kernels in the thread's locale. Returns the one to go back to, or
// nothing, and then holds no lock, if clFFT cannot be used.
static locale_t enter(void) {
  pthread_mutex_lock(&lock);
  if (state == UNUSED) set_up();
  if (state == READY) return uselocale(c_locale);
  pthread_mutex_unlock(&lock);
  return (locale_t)0;
}

static void leave(locale_t previous) {
  uselocale(previous);
  pthread_mutex_unlock(&lock);
}

static ca_status check(const ca_device *device, clfftStatus code, const char *action) {
  if (code == CLFFT_SUCCESS) return CA_OK;
  bool full = code == CLFFT_MEM_OBJECT_ALLOCATION_FAILURE || code == CLFFT_OUT_OF_HOST_MEMORY;
  return CA_FAIL(device->runtime, full ? CA_NO_MEMORY : CA_DEVICE_FAILED,
                 "clFFT could not %s on %s (status %d): leave the option 'engine' out", action,
                 device->name, (int)code);
}

static clfftStatus bake(ca_clfft_plan *plan, const ca_fft *fft, bool doubles, int64_t rows) {
  clfftPlanHandle handle = plan->handle;
  clfftLayout signal = fft->real ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED;
  clfftLayout spectrum = fft->real ? CLFFT_HERMITIAN_INTERLEAVED : CLFFT_COMPLEX_INTERLEAVED;
  clfftStatus code = clfftSetPlanPrecision(handle, doubles ? CLFFT_DOUBLE : CLFFT_SINGLE);
  if (!code)
    code =
        clfftSetLayout(handle, fft->inverse ? spectrum : signal, fft->inverse ? signal : spectrum);
  if (!code) code = clfftSetResultLocation(handle, CLFFT_OUTOFPLACE);
  if (!code) code = clfftSetPlanBatchSize(handle, rows);
  if (!code)
    code = clfftSetPlanDistance(handle, ca_fft_input_length(fft), ca_fft_result_length(fft));
  if (!code) code = clfftSetPlanScale(handle, CLFFT_BACKWARD, 1);
  if (!code) code = clfftBakePlan(handle, 1, &plan->device->queue, NULL, NULL);
  return code ? code : clfftGetTmpBufSize(handle, &plan->scratch_bytes);
}

ca_status ca_clfft_plan_new(ca_device *device, const ca_fft *fft, bool doubles, int64_t rows,
                            ca_clfft_plan **plan) {
  CA_TRY(ca_check_cxx_library(device->runtime, "clFFT"));
  ca_clfft_plan made = {device, .direction = fft->inverse ? CLFFT_BACKWARD : CLFFT_FORWARD};
  locale_t previous = enter();
  if (!previous) return check(device, CLFFT_INVALID_OPERATION, "start");
  size_t length = fft->length;
  clfftStatus code = clfftCreateDefaultPlan(&made.handle, device->context, CLFFT_1D, &length);
  if (!code) code = bake(&made, fft, doubles, rows);
  if (!code && !(*plan = malloc(sizeof made))) code = CLFFT_OUT_OF_HOST_MEMORY;
  if (!code) **plan = made;
  if (code && made.handle) clfftDestroyPlan(&made.handle);
  leave(previous);
  return check(device, code, "plan this transform");
}

// A kernel that failed to build shows only here, in the enqueue's status.
ca_status ca_clfft_plan_run(const ca_clfft_plan *plan, ca_buffer *from, ca_buffer *to) {
  ca_device *device = plan->device;
  CA_SCOPED_BUFFER(scratch);
  if (plan->scratch_bytes) CA_TRY(ca_buffer_new(device, (int64_t)plan->scratch_bytes, &scratch));
  CA_TRY(ca_trace_begin(device));
  locale_t previous = enter();
  if (!previous) return check(device, CLFFT_INVALID_OPERATION, "start");
  clfftStatus code =
      clfftEnqueueTransform(plan->handle, plan->direction, 1, &device->queue, 0, NULL, NULL,
                            &from->memory, &to->memory, scratch ? scratch->memory : NULL);
  leave(previous);
  CA_TRY(check(device, code, "run this transform"));
  device->runtime->stats.launches++;
  CA_TRY(ca_device_enqueued(device, CL_SUCCESS, "run clFFT"));
  return ca_trace_end(device, "clFFT", from->capacity + to->capacity);
}

void ca_clfft_plan_free(void *plan) {
  locale_t previous = enter();
  if (previous) {
    clfftDestroyPlan(&((ca_clfft_plan *)plan)->handle);
    leave(previous);
  }
  free(plan);
}
