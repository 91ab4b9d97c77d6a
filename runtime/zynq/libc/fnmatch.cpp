// File patterns.
#include <fnmatch.h>

#include "zynq/libc/byte_set.hpp"

namespace {

// The bytes that the pattern's next element stands for, which it steps past.
Accept::zynq::ByteSet read_element(const char*& pattern, int flags, bool& is_wildcard) {
  const bool backslash_quotes = !(flags & FNM_NOESCAPE);
  Accept::zynq::ByteSet set;
  bool is_inverted = *pattern == '?';
  is_wildcard = is_inverted;
  if (*pattern == '[') {
    const bool has_not = pattern[1] == '!' || pattern[1] == '^';
    const char* end = pattern + 1 + has_not;
    Accept::zynq::ByteSet list;
    if (list.add_list(end, backslash_quotes) == 0) {
      set = list;
      is_inverted = has_not;
      is_wildcard = true;
      pattern = end - 1;
    }
  }
  if (!is_wildcard) {
    if (*pattern == '\\' && backslash_quotes) ++pattern;
    set.add(*pattern);
  }
  if (*pattern) ++pattern;
  if (flags & FNM_CASEFOLD) set.add_other_case();
  if (is_inverted) set.invert();
  return set;
}

}  // namespace

extern "C" [[gnu::weak]] int fnmatch(const char* pattern, const char* const name, int flags) {
  const auto is_hidden = [&](const char* place) {
    return (flags & FNM_PERIOD) && *place == '.' &&
           (place == name || ((flags & FNM_PATHNAME) && place[-1] == '/'));
  };
  const auto needs_literal = [&](const char* place) {
    return !*place || is_hidden(place) || ((flags & FNM_PATHNAME) && *place == '/');
  };
  // After a mismatch, only the last star need take another byte.
  const char *after_star = nullptr, *star_end = nullptr;
  for (const char* place = name;;) {
    bool is_wildcard = false;
    if (*pattern == '*') {
      if (is_hidden(place)) return FNM_NOMATCH;
      after_star = ++pattern;
      star_end = place;
    } else if (!*pattern && (!*place || ((flags & FNM_LEADING_DIR) && *place == '/'))) {
      return 0;
    } else if (*pattern && *place && read_element(pattern, flags, is_wildcard).has(*place) &&
               !(is_wildcard && needs_literal(place))) {
      ++place;
    } else if (after_star && !needs_literal(star_end)) {
      pattern = after_star;
      place = ++star_end;
    } else {
      return FNM_NOMATCH;
    }
  }
}
