// Crashes on the host at moments that are bad for a signal handler.
#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CASE(name) (strcmp(argv[1], name) == 0)

static volatile int zero, ready;

static void* idle(void* unused) { return unused; }

static int stay(struct dl_phdr_info* library, size_t size, void* unused) {
  for (ready = 1; !zero;) pause();
  return 0;
}

static void* hold_stdout(void* unused) {
  flockfile(stdout);
  stay(NULL, 0, NULL);
  return unused;
}

static void* hold_loader(void* unused) {
  dl_iterate_phdr(stay, NULL);
  return unused;
}

static void* write_to_null(void* unused) {
  *(volatile int*)(size_t)zero = 1;  // thread-crash
  return unused;
}

static void* recurse(void* above) {
  volatile char frame[1000];
  return zero ? above : (char*)recurse((void*)frame) + 1;
}

static pthread_t start(void* (*body)(void*)) {
  pthread_t thread;
  pthread_create(&thread, NULL, body, NULL);
  return thread;
}

static void start_and_await(void* (*body)(void*)) {
  start(body);
  while (!ready) usleep(100);
}

static void double_free(void) {
  void* volatile block = malloc(5000);
  void* volatile next = malloc(5000);
  free(block);
  free(block);  // double-free
  free(next);
}

// Leaves stdout on a pipe that is full.
static void block_stdout(void) {
  int ends[2];
  if (pipe2(ends, O_NONBLOCK) != 0) exit(2);
  while (write(ends[1], "x", 1) == 1) continue;
  fcntl(ends[1], F_SETFL, 0);
  dup2(ends[1], STDOUT_FILENO);
}

static ssize_t exit_while_flushing(void* unused, const char* bytes, size_t size) { _exit(0); }

static void exit_at_once(int signal) { _exit(0); }

static void damage_stack(void) {
  memset(__builtin_frame_address(0), 0x41, 64);
  abort();
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  printf("unfinished");
  pthread_join(start(idle), NULL);  // From now on malloc takes its lock.
  if (CASE("double-free")) double_free();
  if (CASE("stdout-locked")) start_and_await(hold_stdout);
  if (CASE("stdout-damaged")) stdout = (FILE*)16;
  if (CASE("stdout-blocked") || CASE("own-timer")) block_stdout();
  if (CASE("loader-locked")) start_and_await(hold_loader);
  if (CASE("stack-damaged")) damage_stack();
  if (CASE("thread-crash")) pthread_join(start(write_to_null), NULL);
  if (CASE("thread-overflow")) pthread_join(start(recurse), NULL);
  if (CASE("exit-meanwhile")) {
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = exit_while_flushing});
    printf("pending");
  }
  if (CASE("own-alarm")) {
    ualarm(1000, 0);
    stay(NULL, 0, NULL);
  }
  if (CASE("own-timer")) {
    signal(SIGALRM, exit_at_once);
    alarm(1);
  }
  while (CASE("hang-in-malloc")) malloc_trim(0);  // hang-in-malloc
  abort();                                        // the-abort
}
