#include <pthread.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

int getpagesize(void) { return 7; }

static void* greet(void* name) {
  printf("%s %d\n", (char*)name, getpagesize());
  return NULL;
}

int main(void) {
  char name[8];
  pthread_t thread;
  struct utsname system;
  return uname(&system) || gethostname(name, sizeof name) || pthread_create(&thread, NULL, greet, name);
}
