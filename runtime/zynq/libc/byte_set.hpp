// A set of bytes, and the bracket expression that names one in a regular expression or a file pattern.
#pragma once

#include <ctype.h>
#include <regex.h>
#include <stdint.h>
#include <string.h>

namespace Accept::zynq {

class ByteSet {
 public:
  bool has(unsigned char byte) const { return words_[byte / 32] >> byte % 32 & 1; }
  void add(unsigned char byte) { words_[byte / 32] |= 1U << byte % 32; }
  void remove(unsigned char byte) { words_[byte / 32] &= ~(1U << byte % 32); }

  void add_all(int (*belongs)(int)) {
    for (int byte = 0; byte < 256; ++byte) {
      if (belongs(byte)) add(byte);
    }
  }

  void invert() {
    for (uint32_t& word : words_) word = ~word;
  }

  void add_other_case() {
    for (int lower = 'a'; lower <= 'z'; ++lower) {
      if (has(lower) || has(toupper(lower))) add(lower), add(toupper(lower));
    }
  }

  // Adds the list that follows "[" or "[^", and steps past its "]". Returns 0, or an error of <regex.h>.
  int add_list(const char*& text, bool backslash_quotes) {
    do {
      if (text[0] == '[' && text[1] == ':') {
        if (const int error = add_class(text)) return error;
        continue;
      }
      unsigned char first = 0;
      if (const int error = read_byte(text, backslash_quotes, first)) return error;
      unsigned char last = first;
      if (text[0] == '-' && text[1] != ']') {
        if (const int error = read_byte(++text, backslash_quotes, last)) return error;
      }
      // In a file pattern such a range is merely empty.
      if (last < first && !backslash_quotes) return REG_ERANGE;
      for (int byte = first; byte <= last; ++byte) add(byte);
    } while (*text != ']');
    ++text;
    return 0;
  }

 private:
  static int read_byte(const char*& text, bool backslash_quotes, unsigned char& byte) {
    if (text[0] == '[' && (text[1] == '.' || text[1] == '=')) {
      if (!text[2] || text[3] != text[1] || text[4] != ']') return REG_ECOLLATE;
      byte = text[2];
      text += 5;
      return 0;
    }
    if (backslash_quotes && *text == '\\') ++text;
    if (!*text) return REG_EBRACK;
    byte = *text++;
    return 0;
  }

  int add_class(const char*& text) {
    static constexpr struct {
      const char* name;
      int (*belongs)(int);
    } kClasses[] = {{"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank},
                    {"[:cntrl:]", iscntrl}, {"[:digit:]", isdigit}, {"[:graph:]", isgraph},
                    {"[:lower:]", islower}, {"[:print:]", isprint}, {"[:punct:]", ispunct},
                    {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit}};
    for (const auto& [name, belongs] : kClasses) {
      if (strncmp(text, name, strlen(name)) != 0) continue;
      add_all(belongs);
      text += strlen(name);
      return 0;
    }
    return strstr(text, ":]") ? REG_ECTYPE : REG_EBRACK;
  }

  uint32_t words_[8]{};
};

}  // namespace Accept::zynq
