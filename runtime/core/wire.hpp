// The wire format: how a program tells the runner what happened. docs/formats.md describes it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace Accept::wire {

constexpr unsigned kVersion = 2;

// A marked line is: kMark, the token, " verb", " field"..., " #", length, checksum, '\n'.
// The leading newline belongs to the mark, so console text need not end in one.
constexpr char kMark[] = "\n@accept:";
constexpr std::size_t kTrailerSize = sizeof " #llllllllcccccccc\n" - 1;
constexpr std::size_t kBytesPerLine = 3072;
constexpr std::size_t kLongestLine = 8192;
constexpr char kBase64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// What a file that the program wrote means for one of that name on the host.
enum class WriteMode : std::uint8_t {
  kUpdate,   // Its content may depend on what the program found there, or did not find.
  kReplace,  // The program did not look.
  kAppend,   // The program had no such file, and only appended.
};
constexpr const char* kWriteModes[] = {"update", "replace", "append"};

// Length and CRC-32 of everything sent since the start line began.
class Tally {
 public:
  void add(const char* bytes, std::size_t size) {
    length_ += static_cast<std::uint32_t>(size);
    for (std::size_t i = 0; i < size; ++i) crc_ = kTable[(crc_ ^ bytes[i]) & 0xFF] ^ (crc_ >> 8);
  }
  std::uint64_t value() const { return std::uint64_t{length_} << 32 | ~crc_; }

 private:
  static constexpr std::array<std::uint32_t, 256> kTable = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit) table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xEDB88320 : 0);
    }
    return table;
  }();

  std::uint32_t length_ = 0;
  std::uint32_t crc_ = ~0U;
};

struct Hex {
  std::uint64_t value;
};

struct Bytes {
  const void* data;
  std::size_t size;
};

// Allocates nothing and leaves stdio alone, because it also runs after a fault.
class Writer {
 public:
  using Sink = void (*)(const char* bytes, std::size_t size);

  constexpr Writer(Sink sink, std::uint64_t token) : sink_(sink), token_(token) {}

  void text(const char* bytes, std::size_t size) {
    tally_.add(bytes, size);
    sink_(bytes, size);
  }

  template <class... Fields>
  void line(const char* verb, const Fields&... fields) {
    size_ = 0;
    for (const char* c = kMark; *c; ++c) put(*c);
    append(Hex{token_});
    put(' ');
    append(verb);
    ((put(' '), append(fields)), ...);
    seal();
  }

  // Bytes of any length, as "verb <base64>" lines.
  void lines(const char* verb, const void* data, std::size_t size) {
    for (std::size_t sent = 0; sent < size; sent += kBytesPerLine) {
      const std::size_t left = size - sent;
      line(verb, Bytes{static_cast<const char*>(data) + sent, left < kBytesPerLine ? left : kBytesPerLine});
    }
  }

  void repeat_line() const { sink_(line_, size_); }

 private:
  void put(char c) { line_[size_++] = c; }

  void append(const char* words) {
    for (; *words && size_ < kLongestLine / 2; ++words) put(*words == '\n' ? ' ' : *words);
  }

  void append(std::uint64_t number) {
    if (number >= 10) append(number / 10);
    put(static_cast<char>('0' + number % 10));
  }

  void append(Hex number) {
    for (int shift = 60; shift >= 0; shift -= 4) put("0123456789abcdef"[number.value >> shift & 15]);
  }

  void append(Bytes bytes) {
    unsigned bits = 0, count = 0;
    for (std::size_t i = 0; i < bytes.size; ++i) {
      bits = bits << 8 | static_cast<const unsigned char*>(bytes.data)[i];
      for (count += 8; count >= 6; count -= 6) put(kBase64[bits >> (count - 6) & 63]);
    }
    if (count) put(kBase64[bits << (6 - count) & 63]);
  }

  void seal() {
    tally_.add(line_, size_);
    put(' ');
    put('#');
    append(Hex{tally_.value()});
    put('\n');
    sink_(line_, size_);
  }

  Sink sink_;
  std::uint64_t token_;
  Tally tally_;
  std::size_t size_ = 0;
  char line_[kLongestLine]{};
};

}  // namespace Accept::wire
