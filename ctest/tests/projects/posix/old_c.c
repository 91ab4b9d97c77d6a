/* The headers compile as strict C89, each without help from another. */
#include <arpa/inet.h>
#include <byteswap.h>
#include <endian.h>
#include <fenv.h>
#include <limits.h>
#include <pthread.h>
#include <regex.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/utsname.h>

pthread_mutex_t old_mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t old_condition = PTHREAD_COND_INITIALIZER;
