// Debian's newlib is built without C99's formats: it prints "%zu" as "zu" and then misreads the later
// arguments. printf.cpp and scanf.cpp hand it such a format one directive at a time, in forms that it knows.
#pragma once

#include <accept/runtime.h>

#include <cstring>

namespace Accept::zynq {

// The width of an integer argument. size_t, ptrdiff_t and long are as wide as int.
enum class Size { kChar, kShort, kInt, kLongLong };

struct Directive {
  const char* options;  // Flags, width and precision, just past the '%'.
  const char* length;
  const char* conversion;
  const char* end;

  // `percent` points at a '%'.
  explicit Directive(const char* percent)
      : options(percent + 1),
        length(options + std::strspn(options, "-+ #'*.$0123456789")),
        conversion(length + std::strspn(length, "hljztLq")),
        end(*conversion ? conversion + 1 : conversion) {
    if (std::memchr(options, '$', length - options)) {
      accept_fail("printf and scanf on the Zynq do not take numbered arguments, as in \"%s\"", percent);
    }
  }

  bool is_one_of(const char* conversions) const {
    return *conversion && std::strchr(conversions, *conversion);
  }

  bool is_c99() const {
    return is_one_of("aAF") || (is_one_of("cs") && *length == 'l') || size() == Size::kChar ||
           (length < conversion && std::strchr("jzt", *length)) ||
           std::memchr(options, '\'', length - options);
  }

  Size size() const {
    if (length == conversion) return Size::kInt;
    if (*length == 'h') return length[1] == 'h' ? Size::kChar : Size::kShort;
    return length[1] == 'l' || std::strchr("jLq", *length) ? Size::kLongLong : Size::kInt;
  }

  void store(void* target, long long value) const {
    constexpr std::size_t kBytes[] = {1, 2, 4, 8};
    std::memcpy(target, &value, kBytes[static_cast<int>(size())]);
  }
};

inline bool needs_c99(const char* format) {
  while ((format = std::strchr(format, '%'))) {
    const Directive directive(format);
    if (directive.is_c99()) return true;
    format = directive.end;
  }
  return false;
}

}  // namespace Accept::zynq
