#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"

static int holds(const char* path, const char* expected) {
  char text[64] = "";
  FILE* const file = fopen(path, "r");
  if (!file) return 0;
  const size_t size = fread(text, 1, sizeof text - 1, file);
  fclose(file);
  return size == strlen(expected) && strcmp(text, expected) == 0;
}

static void put(const char* path, const char* mode, const char* text) {
  FILE* const file = fopen(path, mode);
  CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void read_inputs(void) {
  struct stat status;
  CHECK(holds("inputs/lines.txt", "one\ntwo\n"));
  CHECK(holds("./inputs//tree/deep/../top.txt", "top"));
  CHECK(holds("inputs/tree/deep/leaf.txt", "leaf"));
  CHECK(holds("../beside/beside.txt", "beside"));
  CHECK(stat("inputs/lines.txt", &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 8);
  CHECK(lstat("inputs/tree", &status) == 0 && S_ISDIR(status.st_mode));
  CHECK(!fopen("inputs/data.txt", "r") && errno == ENOENT);
  CHECK(!fopen("no/folder.txt", "w") && errno == ENOENT);

  FILE* const file = fopen("inputs/lines.txt", "r");
  CHECK(fseek(file, -4, SEEK_END) == 0 && ftell(file) == 4 && fgetc(file) == 't');
  char* line = NULL;
  size_t capacity = 0;
  CHECK(getline(&line, &capacity, file) == 3 && strcmp(line, "wo\n") == 0);
  CHECK(fputc('x', file) == EOF);
  fclose(file);

  put("/dev/null", "w", "nowhere");
  CHECK(holds("/dev/null", ""));

  DIR* const folder = opendir("inputs/tree");
  int entries = 0;
  for (struct dirent* entry; (entry = readdir(folder));) entries += entry->d_name[0] != '.';
  CHECK(entries == 2 && closedir(folder) == 0);
}

static void change_inputs(void) {
  put("inputs/lines.txt", "a", "three\n");
  FILE* const both = fopen("inputs/lines.txt", "a+");
  CHECK(fgetc(both) == 'o' && fseek(both, 0, SEEK_CUR) == 0 && fputs("four\n", both) >= 0 &&
        fclose(both) == 0);
  put("inputs/data.txt", "r+", "T");
  CHECK(rename("inputs/tree", "moved") == 0 && holds("moved/deep/leaf.txt", "leaf"));
  CHECK(remove("moved/top.txt") == 0 && access("moved/top.txt", F_OK) != 0);
  CHECK(rmdir("moved") != 0);
  put("draft", "w", "new");
  put("final", "w", "old and longer");
  CHECK(rename("draft", "final") == 0);
  CHECK(mkdir("made", 0777) == 0);
  CHECK(mkdir("made", 0777) != 0 && errno == EEXIST);
  put("made/with space é.txt", "w", "");

  FILE* const sparse = fopen("sparse", "w+");
  CHECK(fseek(sparse, 3, SEEK_SET) == 0 && fputc('x', sparse) == 'x');  // Left open: exit() flushes it.
  FILE* const temporary = tmpfile();
  CHECK(temporary && fputs("gone", temporary) >= 0 && fseek(temporary, 1, SEEK_SET) == 0 &&
        fgetc(temporary) == 'o');
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  if (CASE("files-read")) read_inputs();
  if (CASE("files-change")) change_inputs();
  if (CASE("files-binary")) {
    FILE* const file = fopen("noise.bin", "wb");
    for (unsigned i = 0; i < 100001; ++i) fputc((int)(i * 2654435761U >> 24), file);
    fclose(file);
  }
  if (CASE("files-escape")) {
    put("../outside.txt", "w", "out");
    CHECK(holds("../outside.txt", "out"));
  }
  return 0;
}
