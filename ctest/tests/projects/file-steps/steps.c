// The arguments are steps, such as `w a.txt text`. A "%" before a path keeps the runner from seeing it as
// one.
#include <accept/roi.h>
#include <accept/runtime.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern char** environ;

static char** words;
static const char* own_name;
static volatile int zero;

static const char* next(void) {
  const char* const word = *words++;
  return word + (*word == '%');
}

static void require(int condition) {
  if (condition) return;
  perror(words[-1]);
  exit(9);
}

static void put(const char* mode) {
  FILE* const file = fopen(next(), mode);
  require(file && fputs(next(), file) >= 0 && fclose(file) == 0);
}

static void show(void) {
  FILE* const file = fopen(next(), "r");
  for (int c; file && (c = fgetc(file)) != EOF;) putchar(c);
  if (file) fclose(file);
}

// As a shell does, it takes no more than the line.
static void echo_line(void) {
  for (char c = 0; c != '\n' && read(STDIN_FILENO, &c, 1) == 1;) putchar(c);
}

// Prints all that the program can learn of a path, and tries to write there.
static void probe(void) {
  const char* const path = next();
  struct stat status;
  printf("%d ", stat(path, &status) == 0 ? 0 : errno);
  printf("%d ", fopen(path, "r") ? 0 : errno);
  printf("%d ", opendir(path) ? 0 : errno);
  printf("%d\n", fopen(path, "a") ? 0 : errno);
}

static void list(void) {
  DIR* const folder = opendir(next());
  require(folder != NULL);
  for (const struct dirent* entry; (entry = readdir(folder));) printf("%s ", entry->d_name);
  closedir(folder);
}

static void copy(void) {
  static char bytes[5000];
  FILE* const from = fopen(next(), "r");
  FILE* const to = fopen(next(), "w");
  require(from && to);
  for (size_t size; (size = fread(bytes, 1, sizeof bytes, from)) > 0;) fwrite(bytes, 1, size, to);
  require(fclose(from) == 0 && fclose(to) == 0);
}

// As libgcov does: it adds to what is there, or makes the file.
static void count(void) {
  const char* const path = next();
  for (int round = 0; round < 50; ++round) {
    FILE* file = fopen(path, "r+b");
    if (!file) file = fopen(path, "w+b");
    char digits[16] = "";
    require(file && (fgets(digits, sizeof digits, file) || feof(file)));
    rewind(file);
    require(fprintf(file, "%d", atoi(digits) + 1) > 0 && fclose(file) == 0);
  }
}

// Like most programs, it does not check its writes.
static void fill(FILE* file) {
  static char kibibyte[1024];
  memset(kibibyte, 'x', sizeof kibibyte);
  for (int count = atoi(next()); count > 0; --count) fwrite(kibibyte, 1, sizeof kibibyte, file);
  fflush(file);
}

// Seeded writes and truncations at any offset.
static void scatter(void) {
  FILE* const file = fopen(next(), "w+");
  unsigned state = (unsigned)atoi(next());
  for (int i = 0; i < 300; ++i) {
    state = state * 1664525 + 1013904223;
    const long offset = (long)(state >> 8) % 500;
    if (state >> 28 == 0) require(fflush(file) == 0 && ftruncate(fileno(file), offset) == 0);
    fseek(file, offset, SEEK_SET);
    fprintf(file, "%.*x", (int)(state >> 20 & 31), state >> (state >> 12 & 31));
  }
  fclose(file);
}

#ifdef __arm__
// Changes the first letter of these words wherever they are in the heap's start.
static void damage(void) {
  extern char end[];
  const char* const text = next();
  for (char* at = end; at != end + (1 << 20); ++at) {
    if (*at == *text && memcmp(at, text, strlen(text)) == 0) *at = '?';
  }
}

static void take_zynq_step(const char* step) {
  static char* volatile block;
  if (strcmp(step, "damage") == 0) damage();
  if (strcmp(step, "allocate") == 0) block = malloc(16);
  if (strcmp(step, "overrun") == 0) memset(block, 0xFF, 1 << 16);
  if (strcmp(step, "wipe-ddr-end") == 0) memset((void*)(size_t)(0x40000000 - 4096 + zero), 0xFF, 4096);
}
#endif

static void take_step(const char* step) {
  if (strcmp(step, "w") == 0 || strcmp(step, "a") == 0 || strcmp(step, "a+") == 0) put(step);
  if (strcmp(step, "region") == 0) accept_roi_begin();
  if (strcmp(step, "show") == 0) show();
  if (strcmp(step, "probe") == 0) probe();
  if (strcmp(step, "list") == 0) list();
  if (strcmp(step, "copy") == 0) copy();
  if (strcmp(step, "count") == 0) count();
  if (strcmp(step, "chdir") == 0) require(chdir(next()) == 0);
  if (strcmp(step, "folder") == 0) printf("%s", getcwd(NULL, 0));
  if (strcmp(step, "variables") == 0) {
    for (char** variable = environ; *variable; ++variable) puts(*variable);
  }
  if (strcmp(step, "await") == 0) {
    for (const char* const path = next(); access(path, F_OK) != 0;) continue;
  }
  if (strcmp(step, "fill") == 0) fill(fopen(next(), "w"));
  if (strcmp(step, "print") == 0) fill(stdout);
  if (strcmp(step, "scatter") == 0) scatter();
  if (strcmp(step, "unflushed") == 0) fputs("held", fopen(next(), "w"));
  if (strcmp(step, "remove") == 0) remove(next());
  if (strcmp(step, "mkdir") == 0) require(mkdir(next(), 0777) == 0);
  if (strcmp(step, "rename") == 0) {
    const char* const from = next();
    require(rename(from, next()) == 0);
  }
  if (strcmp(step, "line") == 0) echo_line();
  if (strcmp(step, "letter") == 0) putchar(getchar());
  if (strcmp(step, "rewind") == 0) require(fseek(stdin, 0, SEEK_SET) == 0);
  if (strcmp(step, "say") == 0) require(fputs(next(), stdout) >= 0 && fflush(stdout) == 0);
  if (strcmp(step, "warn") == 0) fputs(next(), stderr);
  if (strcmp(step, "name") == 0) fputs(own_name, stdout);
  static int held;
  if (strcmp(step, "hold") == 0) held = open(next(), O_RDONLY);
  if (strcmp(step, "protect") == 0) require(fchmod(held, 0400) == 0);
  struct flock lock = {.l_type = F_RDLCK};
  if (strcmp(step, "lock") == 0) require(fcntl(held, F_SETLK, &lock) == 0);
  struct stat status;
  if (strcmp(step, "size") == 0 && stat(next(), &status) == 0) printf("%ld ", (long)status.st_size);
  if (strcmp(step, "abort") == 0) abort();
  if (strcmp(step, "fail") == 0) accept_fail("gave up");
  if (strcmp(step, "hang") == 0) {
    while (!zero) continue;
  }
  if (strcmp(step, "rewrite-forever") == 0) {
    for (FILE* const file = fopen(next(), "w"); !zero; rewind(file)) fprintf(file, "%4000d", rand());
  }
#ifdef __arm__
  take_zynq_step(step);
#else
  if (strcmp(step, "link") == 0) require(symlink("nowhere", next()) == 0);
#endif
}

int main(int argc, char** argv) {
  own_name = argv[0];
  for (words = argv + 1; words < argv + argc;) take_step(next());
  return 0;
}
