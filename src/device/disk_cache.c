#include "device/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// An entry is a program's binary followed by the hash of its key and that binary.
enum { MOST_BYTES = 256 << 20, NAME_SIZE = 64 };
#define SUFFIX ".clarray-program"

typedef struct path {
  char text[PATH_MAX];
} path;

static bool folder_path(path *folder) {
  static const char *const choices[][2] = {
      {"CLARRAY_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/clarray"}, {"HOME", "/.cache/clarray"}};
  for (int c = 0; c < CA_COUNT(choices); c++) {
    const char *base = getenv(choices[c][0]);
    if (base && *base)
      return snprintf(folder->text, PATH_MAX, "%s%s", base, choices[c][1]) <
             PATH_MAX - 2 * NAME_SIZE;
  }
  return false;
}

static bool entry_path(path *entry, ca_hash key, const char *ending) {
  if (!folder_path(entry)) return false;
  snprintf(entry->text + strlen(entry->text), NAME_SIZE, "/%016" PRIx64 "%016" PRIx64 SUFFIX "%s",
           key.high, key.low, ending);
  return true;
}

static unsigned char *read_checked(FILE *file, ca_hash key, size_t *size) {
  struct stat facts;
  ca_hash checksum;
  if (fstat(fileno(file), &facts) != 0) return NULL;
  if (facts.st_size <= (off_t)sizeof checksum || facts.st_size > MOST_BYTES) return NULL;
  *size = facts.st_size - sizeof checksum;
  unsigned char *bytes = malloc(*size);
  if (bytes && fread(bytes, *size, 1, file) && fread(&checksum, sizeof checksum, 1, file) &&
      ca_hash_equal(checksum, ca_hash_add(key, bytes, *size)))
    return bytes;
  free(bytes);
  return NULL;
}

unsigned char *ca_disk_cache_read(ca_hash key, size_t *size) {
  path entry;
  FILE *file = entry_path(&entry, key, "") ? fopen(entry.text, "rbe") : NULL;
  if (!file) return NULL;
  unsigned char *bytes = read_checked(file, key, size);
  futimens(fileno(file), NULL); // pruning goes by the time of last use
  fclose(file);
  return bytes;
}

static void make_parents(path *entry) {
  for (char *slash = strchr(entry->text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(entry->text, 0700);
    *slash = '/';
  }
}

void ca_disk_cache_write(ca_hash key, const unsigned char *bytes, size_t size) {
  path entry, draft;
  if (!entry_path(&entry, key, "") || !entry_path(&draft, key, ".XXXXXX")) return;
  make_parents(&entry);
  int file = mkostemp(draft.text, O_CLOEXEC);
  if (file < 0) return;
  ca_hash checksum = ca_hash_add(key, bytes, size);
  bool written = write(file, bytes, size) == (ssize_t)size &&
                 write(file, &checksum, sizeof checksum) == sizeof checksum;
  if (close(file) != 0 || !written || rename(draft.text, entry.text) != 0) unlink(draft.text);
}

typedef struct listed_entry {
  const char *name;
  struct stat facts;
} listed_entry;

static int is_ours(const struct dirent *entry) {
  return fnmatch("*" SUFFIX "*", entry->d_name, 0) == 0;
}

static int newest_first(const void *left, const void *right) {
  time_t a = ((const listed_entry *)left)->facts.st_mtime;
  time_t b = ((const listed_entry *)right)->facts.st_mtime;
  return (a < b) - (a > b);
}

static void remove_oldest(int folder, struct dirent **names, int count) {
  listed_entry *entries = count > 0 ? calloc(count, sizeof *entries) : NULL;
  if (!entries) return;
  for (int e = 0; e < count; e++) {
    entries[e].name = names[e]->d_name;
    fstatat(folder, entries[e].name, &entries[e].facts, AT_SYMLINK_NOFOLLOW);
  }
  qsort(entries, count, sizeof *entries, newest_first);
  int64_t total = 0;
  for (int e = 0; e < count; e++)
    if ((total += entries[e].facts.st_size) > MOST_BYTES) unlinkat(folder, entries[e].name, 0);
  free(entries);
}

void ca_disk_cache_prune(void) {
  path name;
  int folder = folder_path(&name) ? open(name.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
  if (folder < 0) return;
  struct dirent **names = NULL;
  int count = scandir(name.text, &names, is_ours, NULL);
  remove_oldest(folder, names, count);
  for (int e = 0; e < count; e++) free(names[e]);
  free(names);
  close(folder);
}
