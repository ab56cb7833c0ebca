// Streams raw float32 audio from stdin to stdout through a Lua filter, which can be edited while it
// plays. Whatever the script does wrong, the sound goes on.
#include "filter.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { BLOCK_FRAMES = 1024, MOST_CHANNELS = 64 };

// A missing file counts as unchanged, since editors replace files by renaming them.
static bool has_changed(const char *path, struct stat *known) {
  struct stat now;
  if (stat(path, &now) != 0) return false;
  bool same = now.st_ino == known->st_ino && now.st_size == known->st_size &&
              now.st_mtim.tv_sec == known->st_mtim.tv_sec &&
              now.st_mtim.tv_nsec == known->st_mtim.tv_nsec;
  *known = now;
  return !same;
}

// A script that does not load leaves the last good one playing.
static void reload(filter **playing, const char *path, sound_format format) {
  filter *loaded = filter_load(path, format, *playing);
  if (!loaded) return;
  filter_close(*playing);
  *playing = loaded;
  fprintf(stderr, "loaded %s\n", path);
}

static bool stream(const char *path, sound_format format) {
  static float block[BLOCK_FRAMES * MOST_CHANNELS];
  size_t frame_size = format.channels * sizeof *block, frames;
  struct stat known = {0};
  filter *playing = NULL;
  while ((frames = fread(block, frame_size, BLOCK_FRAMES, stdin)) > 0) {
    if (has_changed(path, &known)) reload(&playing, path, format);
    if (playing) filter_apply(playing, block, (int)frames);
    if (fwrite(block, frame_size, frames, stdout) < frames || fflush(stdout) != 0) break;
  }
  filter_close(playing);
  return !ferror(stdin) && !ferror(stdout);
}

static int number(const char *text, long most) {
  char *end;
  long value = strtol(text, &end, 10);
  return *end || value < 1 || value > most ? 0 : (int)value;
}

int main(int count, char **arguments) {
  sound_format format = {.channels = count > 2 ? number(arguments[2], MOST_CHANNELS) : 2,
                         .rate = count > 3 ? number(arguments[3], 1000000) : 48000};
  if (count < 2 || count > 4 || !format.channels || !format.rate) {
    fputs("usage: livefilter FILTER.lua [CHANNELS [RATE]] <in.f32 >out.f32\n", stderr);
    return 2;
  }
  struct stat facts;
  bool found = stat(arguments[1], &facts) == 0;
  if (found && stream(arguments[1], format)) return 0;
  perror(found ? "livefilter" : arguments[1]);
  return 1;
}
