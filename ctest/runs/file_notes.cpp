#include "runs/file_notes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace Accept {

void FileNotes::stored(const fs::path& name) {
  if (name.is_relative() && *name.begin() != "..") return;
  add(fmt::format("in the result folder's {}/", kOutsideFolder),
      fmt::format("it wrote {}, which is {} in the result folder", name.native(),
                  stored_path_of(name).native()));
}

void FileNotes::dropped(const fs::path& name, std::string_view kind) {
  add(fmt::format("of that kind ({}), and were not kept", kind),
      fmt::format("the {} {} was not kept", kind, name.native()));
}

void FileNotes::add(std::string_view topic, std::string note) {
  by_topic_[std::string(topic)].push_back(std::move(note));
}

void FileNotes::add_to(Result& result) const {
  constexpr std::size_t kMostSpelledOut = 20;
  for (auto [topic, notes] : by_topic_) {
    std::ranges::sort(notes);
    if (const std::size_t count = notes.size(); count > kMostSpelledOut + 1) {
      notes.resize(kMostSpelledOut);
      notes.push_back(fmt::format("{} more are {}", count - kMostSpelledOut, topic));
    }
    result.notes.insert(result.notes.end(), notes.begin(), notes.end());
  }
}

}  // namespace Accept
