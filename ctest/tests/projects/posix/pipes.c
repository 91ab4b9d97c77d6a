// A pipe within one program. With an argument, it ends in the way that the argument names.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHOW(expression) printf("%s: %d\n", #expression, (int)(expression))

static char bytes[100000];

int main(int argc, char** argv) {
  const char* const way = argc > 1 ? argv[1] : "";
  int ends[2];
  SHOW(pipe(ends));
  if (!strcmp(way, "empty")) SHOW(read(ends[0], bytes, 1));
  if (!strcmp(way, "full")) SHOW(write(ends[1], bytes, sizeof bytes));
  if (!strcmp(way, "broken")) SHOW((close(ends[0]), write(ends[1], bytes, 1)));

  struct stat status;
  SHOW(fstat(ends[0], &status) == 0 && S_ISFIFO(status.st_mode));
  SHOW(lseek(ends[0], 0, SEEK_SET) == -1 && errno == ESPIPE);
  SHOW(write(ends[0], "a", 1) == -1 && errno == EBADF);
  SHOW(write(ends[1], "first", 5));
  SHOW(read(ends[0], bytes, 2));
  SHOW(read(ends[0], bytes + 2, 9));
  puts(bytes);

  for (int i = 0; i < 2; ++i) SHOW(fcntl(ends[i], F_SETFL, O_NONBLOCK));
  SHOW(read(ends[0], bytes, 1) == -1 && errno == EAGAIN);
  const ssize_t taken = write(ends[1], bytes, sizeof bytes);
  SHOW(write(ends[1], bytes, sizeof bytes) == -1 && errno == EAGAIN);
  const int copy = dup(ends[1]);
  close(ends[1]);
  SHOW(read(ends[0], bytes, sizeof bytes) == taken && !strcmp(bytes, "first"));
  SHOW(read(ends[0], bytes, 1));
  SHOW((close(copy), read(ends[0], bytes, 1)));

  signal(SIGPIPE, SIG_IGN);
  SHOW(pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "a", 1) == -1 && errno == EPIPE);
}
