// The standard streams, which are all the files there are. Output is not buffered, and input is empty.
// Each function is weak, so that a program may have its own putchar() or the like.
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "format.h"

#undef clearerr
#undef feof
#undef ferror
#undef getc
#undef getchar
#undef putc
#undef putchar

#define WEAK __attribute__((weak))

// newlib's stdin, stdout and stderr point to these.
const struct __sFILE_fake __sf_fake_stdin = {._flags = __SRD | __SEOF, ._file = STDIN_FILENO};
const struct __sFILE_fake __sf_fake_stdout = {._flags = __SWR, ._file = STDOUT_FILENO};
const struct __sFILE_fake __sf_fake_stderr = {._flags = __SWR, ._file = STDERR_FILENO};

WEAK size_t fwrite(const void* data, size_t size, size_t count, FILE* stream) {
  return size && write(stream->_file, data, size * count) != -1 ? count : 0;
}

WEAK int fputc(int c, FILE* stream) {
  const unsigned char byte = c;
  return write(stream->_file, &byte, 1) == -1 ? EOF : byte;
}

WEAK int fputs(const char* text, FILE* stream) {
  return write(stream->_file, text, strlen(text)) == -1 ? EOF : 0;
}
WEAK int putc(int c, FILE* stream) { return fputc(c, stream); }
WEAK int putchar(int c) { return fputc(c, stdout); }
WEAK int puts(const char* text) { return fputs(text, stdout) == EOF ? EOF : putchar('\n'); }

WEAK void perror(const char* what) {
  const char* const cause = strerror(errno);
  if (what && *what) fputs(what, stderr), fputs(": ", stderr);
  fputs(cause, stderr);
  fputc('\n', stderr);
}

typedef struct {
  Output output;
  int file;
  char text[32];
} Chunk;

static void write_chunk(Output* output) {
  Chunk* const chunk = (Chunk*)output;
  write(chunk->file, chunk->text, output->next - chunk->text);
  output->next = chunk->text;
}

WEAK int vfprintf(FILE* stream, const char* format, va_list arguments) {
  Chunk chunk;
  chunk.output = (Output){chunk.text, chunk.text + sizeof chunk.text, write_chunk};
  chunk.file = stream->_file;
  __format(&chunk.output, format, arguments);
  write_chunk(&chunk.output);
  return chunk.output.count;
}

WEAK int vsnprintf(char* text, size_t size, const char* format, va_list arguments) {
  Output output = {text, (char*)((uintptr_t)text + (size ? size - 1 : 0))};
  __format(&output, format, arguments);
  if (size) *output.next = '\0';
  return output.count;
}

WEAK int vprintf(const char* format, va_list arguments) { return vfprintf(stdout, format, arguments); }
WEAK int vsprintf(char* text, const char* format, va_list arguments) {
  return vsnprintf(text, SIZE_MAX, format, arguments);
}

#define RETURN_WITH_ARGUMENTS(call) \
  va_list arguments;                \
  va_start(arguments, format);      \
  const int count = call;           \
  va_end(arguments);                \
  return count

WEAK int printf(const char* format, ...) { RETURN_WITH_ARGUMENTS(vfprintf(stdout, format, arguments)); }
WEAK int fprintf(FILE* stream, const char* format, ...) {
  RETURN_WITH_ARGUMENTS(vfprintf(stream, format, arguments));
}
WEAK int sprintf(char* text, const char* format, ...) {
  RETURN_WITH_ARGUMENTS(vsprintf(text, format, arguments));
}
WEAK int snprintf(char* text, size_t size, const char* format, ...) {
  RETURN_WITH_ARGUMENTS(vsnprintf(text, size, format, arguments));
}

WEAK int fflush(FILE*) { return 0; }
WEAK int fclose(FILE*) { return 0; }
WEAK int setvbuf(FILE*, char*, int, size_t) { return 0; }
WEAK void setbuf(FILE*, char*) {}
WEAK void clearerr(FILE*) {}
WEAK int ferror(FILE*) { return 0; }
WEAK int feof(FILE* stream) { return stream == stdin; }
WEAK int fileno(FILE* stream) { return stream->_file; }

WEAK int fgetc(FILE*) { return EOF; }
WEAK int getc(FILE*) { return EOF; }
WEAK int getchar(void) { return EOF; }
WEAK char* fgets(char*, int, FILE*) { return NULL; }
WEAK size_t fread(void*, size_t, size_t, FILE*) { return 0; }
WEAK int scanf(const char*, ...) { return EOF; }
WEAK int fscanf(FILE*, const char*, ...) { return EOF; }
