#include <folder.h>
#include <generated.h>
#include <stdio.h>

#if defined(FOREIGN) || defined(FOREIGN_TOO) || defined(__STRICT_ANSI__) || __STDC_VERSION__ != 199901L
#error This is not how the benchmark is compiled.
#endif
#ifndef EXTRA
#define EXTRA 1
#endif

extern int generated;
int from_cpp(void);

int main(void) {
  const int folder = FOLDER_DEFINITION * FOLDER_OPTION * FOLDER_FLAG * RELEASE_FLAG * kFolder;
  const int file = FILE_DEFINITION * FILE_OPTION * FILE_FLAG * kHeader * generated * from_cpp();
  printf("%d\n", folder * file * IMPORTED * FLAVOUR * LATE * EXTRA);
}
