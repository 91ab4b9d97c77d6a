// Mapped memory and files. With an argument, it makes the invalid access that the argument names.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SHOW(expression) printf("%s: %d\n", #expression, (int)(expression))

static char* map_zeros(size_t size) {
  return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void map_a_file(size_t page) {
  char name[] = "mappedXXXXXX";
  const int fd = mkstemp(name);
  SHOW(pwrite(fd, "text", 4, page));
  const char* const shared = mmap(NULL, 4, PROT_READ, MAP_SHARED, fd, page);
  char* const own = mmap(NULL, page + 4, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
  SHOW(lseek(fd, 0, SEEK_CUR));
  SHOW(mmap(NULL, 4, PROT_READ, MAP_SHARED, fd, 1) == MAP_FAILED && errno == EINVAL);
  SHOW(close(fd) | unlink(name));
  own[page] = 'n';
  printf("%s %s\n", shared, own + page);
  SHOW(mmap(NULL, 4, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED && errno == EBADF);
}

int main(int argc, char** argv) {
  const char* const way = argc > 1 ? argv[1] : "";
  const size_t page = sysconf(_SC_PAGESIZE);
  char* const pages = map_zeros(4 * page);
  pages[0] = 7;
  SHOW(mprotect(pages, 1, PROT_READ) | mprotect(pages + page, page, PROT_NONE));
  SHOW(munmap(pages + 3 * page, page) | munmap(pages + 3 * page, page));
  if (!strcmp(way, "constant")) pages[0] = 1;
  if (!strcmp(way, "none")) SHOW(pages[page]);
  if (!strcmp(way, "unmapped")) SHOW(pages[3 * page]);
  SHOW(pages[0] + ++pages[3 * page - 1]);
  SHOW(mprotect(pages + 3 * page, page, PROT_READ) == -1 && errno == ENOMEM);
  SHOW(mprotect(pages, 2 * page, PROT_READ | PROT_WRITE) == 0 && ++pages[page]);
  SHOW(munmap(pages + 1, page) == -1 && errno == EINVAL);
  SHOW(munmap(pages, 4 * page));
  SHOW(map_zeros(0) == MAP_FAILED && errno == EINVAL);
  SHOW(map_zeros(-1) == MAP_FAILED && errno == ENOMEM);

  // These add up to more than a board has.
  const size_t large = 48 << 20;
  for (int i = 0; i < 24; ++i) {
    char* const memory = map_zeros(large);
    SHOW(memory[large - 1]++ + munmap(memory, large));
  }
  map_a_file(page);
}
