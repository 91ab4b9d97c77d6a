#include "results/decoder.hpp"

#include "support/text.hpp"
#include "support/transcripts.hpp"

using namespace Accept;

// Each line of the input is sealed as a marked line, since a fuzzer would never guess a checksum.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view input(data, size);
  const std::string bytes = tests::transcript(1, 2, 0, [&](wire::Writer& writer) {
    for (const std::string_view line : split(input, '\n')) {
      line.starts_with('>') ? writer.text(line.data(), line.size()) : writer.line(std::string(line).c_str());
    }
  });
  Decoder in_pieces(1);
  for (std::size_t at = 0; at < bytes.size(); at += 7) in_pieces.feed(std::string_view(bytes).substr(at, 7));
  in_pieces.flush();
  if (in_pieces.transcript() != decode(1, bytes)) __builtin_trap();
  for (const auto& [path, content] : in_pieces.transcript().files) {
    if (path.starts_with('/') || ("/" + path + "/").find("/../") != path.npos) __builtin_trap();
  }
  decode(1, bytes.substr(0, 60) + std::string(input));
  return 0;
}
