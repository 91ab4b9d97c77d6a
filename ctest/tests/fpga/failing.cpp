// Stands in for the runtime, so that a test can catch a failure that would end the run.
#include <accept/runtime.h>

#include <cstdarg>
#include <cstdio>
#include <stdexcept>

void accept_fail(const char* format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof(message), format, arguments);
  va_end(arguments);
  throw std::runtime_error(message);
}
