#include "training/samples.hpp"

#include <cmath>

#include "npu/record/format.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "training/network.hpp"
#include "training/words.hpp"

namespace Accept::training {
namespace {

Samples parse_widths(Words& words) {
  Samples samples{words.count("the number of inputs"), words.count("the number of outputs")};
  check_topology({samples.inputs, samples.outputs});
  return samples;
}

Samples parse_recording(std::string_view bytes) {
  const std::string_view header = bytes.substr(0, bytes.find('\n'));
  Words words(header);
  words.expect(record::kMagic);
  if (const std::size_t format = words.count("a version"); format != record::kFormat) {
    fail("the recording has format {}, and this Accept reads format {}", format, record::kFormat);
  }
  Samples samples = parse_widths(words);
  const std::size_t width = samples.inputs + samples.outputs;
  bytes.remove_prefix(std::min(header.size() + 1, bytes.size()));
  if (bytes.empty() || bytes.size() % (width * sizeof(float)) != 0) fail("the recording is cut short");
  samples.values.resize(bytes.size() / sizeof(float));
  bytes.copy(reinterpret_cast<char*>(samples.values.data()), bytes.size());
  for (std::size_t i = 0; i < samples.values.size(); ++i) {
    if (std::isfinite(samples.values[i])) continue;
    fail("row {} has the {} {}. A network can only learn finite numbers.", i / width + 1,
         i % width < samples.inputs ? "input" : "output", samples.values[i]);
  }
  return samples;
}

Samples parse_fann_data(std::string_view text) {
  Words words(text);
  const std::size_t rows = words.count("the number of rows, which starts FANN's training data");
  Samples samples = parse_widths(words);
  if (rows == 0) fail("there are no rows");
  for (std::size_t row = 0; row < rows; ++row) {
    if (words.at_end()) fail("the first line promises {} rows, but there are {}", rows, row);
    for (std::size_t i = 0; i < samples.inputs + samples.outputs; ++i)
      samples.values.push_back(words.number());
  }
  if (!words.at_end())
    words.refuse(fmt::format("the end, as the first line promises {} rows", rows), words.peek());
  return samples;
}

}  // namespace

Samples parse_samples(std::string_view bytes) {
  return bytes.starts_with(record::kMagic) ? parse_recording(bytes) : parse_fann_data(bytes);
}

Samples read_samples(const std::string& path) {
  const std::string bytes = read_file(path);
  try {
    return parse_samples(bytes);
  } catch (const std::runtime_error& error) {
    fail("cannot read the samples {}: {}", path, error.what());
  }
}

}  // namespace Accept::training
