// POSIX's calls for files, which must do the same on every platform. It starts in an empty folder.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static void check(int condition, int line) {
  if (condition) return;
  fprintf(stderr, "line %d fails: %s\n", line, strerror(errno));
  exit(1);
}
#define CHECK(condition) check(!!(condition), __LINE__)
#define CHECK_FAILS(call, code) CHECK((call) == -1 && errno == (code))

static int holds(const char* path, const char* text) {
  char found[64] = "";
  const int fd = open(path, O_RDONLY);
  return read(fd, found, sizeof found - 1) >= 0 && close(fd) == 0 && strcmp(found, text) == 0;
}

static void check_folders(void) {
  char first[1024], inner[1024];
  CHECK(getcwd(first, sizeof first) && first[0] == '/');
  CHECK(!getcwd(inner, 2) && errno == ERANGE);
  CHECK(mkdir("sub/", 0777) == 0 && chdir("sub") == 0);
  CHECK(close(open("file", O_WRONLY | O_CREAT, 0666)) == 0);
  CHECK(getcwd(inner, sizeof inner) && strcmp(inner + strlen(first), "/sub") == 0);
  CHECK_FAILS(chdir("file"), ENOTDIR);
  CHECK_FAILS(chdir("absent"), ENOENT);
  CHECK(chdir(first) == 0 && access("sub/file", R_OK) == 0);
  char* const real = realpath("./sub/../sub/file", NULL);
  CHECK(real && strcmp(real + strlen(first), "/sub/file") == 0 && holds(real, ""));
  free(real);
  CHECK_FAILS(mkdir("sub", 0777), EEXIST);
  CHECK_FAILS(rmdir("sub"), ENOTEMPTY);
  CHECK_FAILS(unlink("sub"), EISDIR);
  CHECK(rename("sub", "moved") == 0 && remove("moved/file") == 0 && remove("moved") == 0);
}

static void check_capture(void) {
  char name[] = "/tmp/captured.XXXXXX";
  const int saved = dup(STDOUT_FILENO), capture = mkstemp(name);
  CHECK(saved > STDERR_FILENO && dup2(capture, STDOUT_FILENO) == STDOUT_FILENO && close(capture) == 0);
  printf("captured");
  fflush(stdout);
  CHECK(dup2(saved, STDOUT_FILENO) == STDOUT_FILENO && close(saved) == 0);
  CHECK(holds(name, "captured") && remove(name) == 0);
  CHECK_FAILS(dup(saved), EBADF);

  FILE* const console = fdopen(fcntl(STDOUT_FILENO, F_DUPFD, 10), "w");
  CHECK(console && fileno(console) >= 10 && freopen("out", "w", stdout) && fileno(stdout) == STDOUT_FILENO);
  CHECK(write(STDOUT_FILENO, "redirected", 10) == 10 && holds("out", "redirected"));
  fputs("console\n", console);
}

static void check_contents(void) {
  char text[8] = "", folder[] = "/tmp/folder.XXXXXX";
  const int writer = open("both", O_RDWR | O_CREAT | O_EXCL, 0666), reader = open("both", O_RDONLY);
  CHECK_FAILS(open("both", O_RDWR | O_CREAT | O_EXCL, 0666), EEXIST);
  CHECK(write(writer, "abcd", 4) == 4 && read(reader, text, 1) == 1);
  CHECK(pwrite(writer, "X", 1, 1) == 1 && read(reader, text, 7) == 3 && strcmp(text, "Xcd") == 0);
  CHECK_FAILS(write(reader, "a", 1), EBADF);
  CHECK((fcntl(writer, F_GETFL) & O_ACCMODE) == O_RDWR && lseek(reader, -1, SEEK_END) == 3);
  CHECK(truncate("both", 2) == 0 && pread(reader, text, 7, 0) == 2 && holds("both", "aX"));
  const struct utimbuf times = {1000, 2000};
  CHECK(chmod("both", 0600) == 0 && utime("both", &times) == 0);

  FILE* const scratch = tmpfile();
  CHECK(scratch && fputs("scratch", scratch) >= 0 && fseek(scratch, 0, SEEK_SET) == 0);
  CHECK(fgets(text, sizeof text, scratch) && strcmp(text, "scratch") == 0);
  CHECK(mkdtemp(folder) && rmdir(folder) == 0);
  CHECK(setenv("ADDED", "1", 1) == 0 && strcmp(getenv("ADDED"), "1") == 0);
}

int main(void) {
  check_folders();
  check_contents();
  check_capture();
  return 0;
}
