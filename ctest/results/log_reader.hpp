// A serial log of any size, piece by piece and in UTF-8.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace Accept {

// Gives some of a log's bytes from `offset` on, which last until the next call, and none at its end.
// How it cuts the log into pieces makes no difference to any reader.
using LogSource = std::function<std::string_view(std::uint64_t offset)>;

using TextSink = std::function<void(std::string_view text)>;

constexpr std::size_t kLogPieceSize = 1 << 16;

class LogReader {
 public:
  explicit LogReader(const LogSource& source);

  // The next piece, which lasts until the next call. Empty at the end.
  std::string_view next();

 private:
  std::string_view next_bytes();
  void convert(std::string_view bytes);

  const LogSource& source_;
  std::uint64_t offset_ = 0;
  std::shared_ptr<void> converter_;  // Only for UTF-16.
  std::string recent_, unconverted_, converted_;
};

}  // namespace Accept
