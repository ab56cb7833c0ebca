// Twelve threads, each with states of its own, which close in another order than they opened.
#include "spec/embed/host.h"

#include <math.h>
#include <pthread.h>

enum { THREADS = 12, POINTS = 16384 };

typedef struct worker {
  pthread_t thread;
  int number;
  lua_State *left_open;
  float tone[POINTS], spectrum[POINTS];
} worker;

// A cosine of k cycles has half of its points' count in bins k and -k, and nothing elsewhere.
static void transform_a_tone(lua_State *L, worker *worker, int cycles) {
  for (int i = 0; i < POINTS; i++) worker->tone[i] = (float)cos(2 * M_PI * cycles * i / POINTS);
  push_floats(L, worker->tone, POINTS);
  lua_setglobal(L, "x");
  RUN(L, "return coroutine.wrap(function() return ca.fft(x):abs() end)()");
  OK(L, clarray_read(L, -1, CLARRAY_FLOAT32, worker->spectrum, sizeof worker->spectrum));
  for (int k = 0; k < POINTS; k++)
    CHECK(fabs(worker->spectrum[k] - (k == cycles || k == POINTS - cycles ? POINTS / 2. : 0)) <
          0.1);
}

static void *work(void *argument) {
  worker *worker = argument;
  lua_State *first = open_state(), *second = open_state();
  cl_command_queue queue = NULL;
  OK(first, clarray_get_queue(first, &queue));
  OK(second, clarray_adopt(second, queue));
  transform_a_tone(first, worker, worker->number + 1);
  lua_close(first);
  for (int round = 1; round <= 3; round++)
    transform_a_tone(second, worker, 100 * round + worker->number);
  worker->left_open = second;
  return NULL;
}

// Long enough for the library's own threads, and of no round size.
static void large_transfers_arrive_whole(lua_State *L) {
  enum { LENGTH = 5000003 };
  int32_t *values = malloc(LENGTH * sizeof *values);
  CHECK(values);
  for (int i = 0; i < LENGTH; i++) values[i] = i;
  RUN(L, "ca.tune { cpu_shaped = false }");
  clarray_layout layout = clarray_vector(CLARRAY_INT32, LENGTH);
  OK(L, clarray_push(L, values, LENGTH * sizeof *values, &layout));
  lua_setglobal(L, "x");
  RUN(L, "for i = 1, #x, 99991 do assert(x[i] == i - 1) end return x[{{8, -1}}]");
  OK(L, clarray_read(L, -1, CLARRAY_INT32, values, (LENGTH - 7) * sizeof *values));
  for (int i = 0; i < LENGTH; i++) CHECK(values[i] == (i < LENGTH - 7 ? i + 7 : i));
  free(values);
}

int main(void) {
  static worker workers[THREADS];
  for (int t = 0; t < THREADS; t++) {
    workers[t].number = t;
    CHECK(pthread_create(&workers[t].thread, NULL, work, &workers[t]) == 0);
  }
  for (int t = 0; t < THREADS; t++) pthread_join(workers[t].thread, NULL);
  transform_a_tone(workers[0].left_open, &workers[0], 7);
  large_transfers_arrive_whole(workers[0].left_open);
  for (int t = 0; t < THREADS; t++) lua_close(workers[t * 5 % THREADS].left_open);
}
