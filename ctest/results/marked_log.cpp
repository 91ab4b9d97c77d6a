#include "results/marked_log.hpp"

#include "results/log_lines.hpp"
#include "results/log_syntax.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

// Each of the next three undoes one way of saving a log. It stops when `feed` returns false.
using Feed = std::function<bool(std::string_view bytes)>;

void feed_unchanged(const LogSource& source, const Feed& feed) {
  LogReader reader(source);
  for (std::string_view piece; !(piece = reader.next()).empty() && feed(piece);) continue;
}

void feed_without_added_returns(const LogSource& source, const Feed& feed) {
  std::string bytes;
  feed_unchanged(source, [&](std::string_view piece) {
    bytes += piece;
    const std::size_t settled = bytes.size() - bytes.ends_with('\r');
    const bool wants_more = feed(replace_all(std::string_view(bytes).substr(0, settled), "\r\n", "\n"));
    bytes.erase(0, settled);
    return wants_more;
  });
}

void feed_without_time_stamps(const LogSource& source, const Feed& feed) {
  LogLines lines(source);
  std::string text;
  while (const LogLine* const line = lines.next()) {
    text += line->text.substr(line->is_first_part ? time_stamp_of(line->text).size() : 0);
    if (line->is_last_part) text += '\n';
    if (text.size() < kLogPieceSize) continue;
    if (!feed(text)) return;
    text.clear();
  }
  feed(text);
}

}  // namespace

Transcript decode_marked_log(const LogSource& source, std::uint64_t token, const TextSink& sink) {
  Transcript run;
  // The start line's checksum tells which it was, and no text is passed on before that holds.
  for (const auto undo : {feed_unchanged, feed_without_added_returns, feed_without_time_stamps}) {
    Decoder decoder(token);
    const auto feed = [&](std::string_view bytes) {
      decoder.feed(bytes);
      sink(decoder.release_text());
      return !decoder.done();
    };
    feed("\n");  // A marked line has a newline at each end, which the log may have lost.
    undo(source, feed);
    feed("\n");
    run = std::move(decoder).transcript();
    if (run.started) break;
  }
  if (!run.damage.empty()) fail("the log is not as the board sent it: {}", run.damage);
  if (!run.ending) fail("the log ends before the run does");
  return run;
}

}  // namespace Accept
