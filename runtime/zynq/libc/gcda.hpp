// One object file's .gcda, which is built up in memory and then added to the file.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include <initializer_list>

namespace Accept::zynq {

// The runtime cannot use std::vector, since a C program does not link the C++ library.
class Words {
 public:
  Words() = default;
  Words(const Words&) = delete;
  ~Words() { free(data_); }

  // Gives the new words, which are not set.
  uint32_t* grow(size_t count);
  void append(const void* words, size_t count);
  void append(std::initializer_list<uint32_t> words) { append(words.begin(), words.size()); }
  void clear() { size_ = 0; }

  uint32_t* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  uint32_t* data_ = nullptr;
  size_t size_ = 0, capacity_ = 0;
};

class Gcda {
 public:
  // GCC gives a record's length in bytes, and Clang in words.
  enum Unit : uint32_t { kInWords = 1, kInBytes = 4 };

  // `identity` is the format's version, and what ties the file to one compilation.
  Gcda(const char* path, Unit unit, std::initializer_list<uint32_t> identity);

  void add_function(uint32_t id, uint32_t line_checksum, uint32_t graph_checksum);
  void add_counts(const uint64_t* counts, uint32_t size);  // Of the last function.

  // For an inline function whose copy the linker took from another object.
  void add_absent_function();

  // Adds to the counts of earlier runs, unless those are of an earlier compilation.
  void save() const;

 private:
  bool add_up(const Words& old, Words& sum) const;
  size_t size_of_function(const Words& words, size_t start) const;

  const char* path_;
  Unit unit_;
  Words words_;
  size_t header_size_;
};

}  // namespace Accept::zynq
