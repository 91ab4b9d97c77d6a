// What the library asks of the system. The runtime replaces these; they let CMake's checks link without it.
#include <reent.h>
#include <stddef.h>
#include <unistd.h>

int main(void);
__attribute__((weak)) void _start(void) { main(); }

__attribute__((weak, noreturn)) void accept_crash(const char*) {
  for (;;) continue;
}

__attribute__((weak)) void _exit(int) { accept_crash(""); }
__attribute__((weak)) void abort(void) { accept_crash("abort() was called"); }
__attribute__((weak)) void __assert_func(const char*, int, const char*, const char*) { abort(); }
__attribute__((weak)) _READ_WRITE_RETURN_TYPE write(int, const void*, size_t) { return -1; }
__attribute__((weak)) void* sbrk(ptrdiff_t) { return (void*)-1; }

void* _sbrk_r(struct _reent*, ptrdiff_t increment) { return sbrk(increment); }
