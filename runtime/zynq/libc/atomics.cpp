// Atomic objects of more than 8 bytes, which a desktop has in libatomic. Only an interrupt could come
// between.
#include <string.h>

#include "zynq/zynq.hpp"

namespace Accept::zynq {

// The compilers keep the real names for their built-in functions.
[[gnu::weak]] void load(size_t size, const void* object, void* value, int) asm("__atomic_load");
[[gnu::weak]] void store(size_t size, void* object, const void* value, int) asm("__atomic_store");
[[gnu::weak]] void exchange(size_t size, void* object, const void* value, void* old,
                            int) asm("__atomic_exchange");
[[gnu::weak]] bool compare_exchange(size_t size, void* object, void* expected, const void* value, int,
                                    int) asm("__atomic_compare_exchange");
[[gnu::weak]] bool is_lock_free(size_t size, const void* object) asm("__atomic_is_lock_free");

void load(size_t size, const void* object, void* value, int) {
  const Uninterrupted whole;
  memcpy(value, object, size);
}

void store(size_t size, void* object, const void* value, int) {
  const Uninterrupted whole;
  memcpy(object, value, size);
}

void exchange(size_t size, void* object, const void* value, void* old, int) {
  const Uninterrupted whole;
  for (size_t i = 0; i < size; ++i) {
    const char byte = static_cast<const char*>(value)[i];  // `old` may be `value`.
    static_cast<char*>(old)[i] = static_cast<char*>(object)[i];
    static_cast<char*>(object)[i] = byte;
  }
}

bool compare_exchange(size_t size, void* object, void* expected, const void* value, int, int) {
  const Uninterrupted whole;
  const bool is_expected = memcmp(object, expected, size) == 0;
  is_expected ? memcpy(object, value, size) : memcpy(expected, object, size);
  return is_expected;
}

bool is_lock_free(size_t size, const void* object) {
  return size <= 8 && (size & (size - 1)) == 0 && (address_of(object) & (size - 1)) == 0;
}

}  // namespace Accept::zynq
