// The runtime's limits, and the least that POSIX promises of any system.
#pragma once

#define PATH_MAX 1024
#define NAME_MAX 255
#define HOST_NAME_MAX 64
#define LINE_MAX 2048
#define PIPE_BUF 512
#define IOV_MAX 1024
#define RE_DUP_MAX 255
#define SSIZE_MAX __INT_MAX__
#define SEM_VALUE_MAX __INT_MAX__
#define PTHREAD_KEYS_MAX 128
#define PTHREAD_DESTRUCTOR_ITERATIONS 4
#define PTHREAD_STACK_MIN 16384

#if __XSI_VISIBLE
#define LONG_BIT 32
#define WORD_BIT 32
#endif

#define _POSIX_ARG_MAX 4096
#define _POSIX_HOST_NAME_MAX 255
#define _POSIX_NAME_MAX 14
#define _POSIX_OPEN_MAX 20
#define _POSIX_PATH_MAX 256
#define _POSIX_PIPE_BUF 512
#define _POSIX_SSIZE_MAX 32767
#define _POSIX_THREAD_KEYS_MAX 128
#define _POSIX2_LINE_MAX 2048
#define _POSIX2_RE_DUP_MAX 255
#define _XOPEN_NAME_MAX 255
#define _XOPEN_PATH_MAX 1024
