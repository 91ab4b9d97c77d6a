// Tells the user of each file that is not where they would look for it.
#pragma once

#include <map>

#include "results/result_folder.hpp"

namespace Accept {

class FileNotes {
 public:
  // The file went into the result folder. That needs a note unless it is in files/.
  void stored(const fs::path& name);

  void dropped(const fs::path& name, std::string_view kind);

  // Of many notes on one topic, only the first few are spelled out.
  void add(std::string_view topic, std::string note);

  void add_to(Result& result) const;

 private:
  std::map<std::string, std::vector<std::string>> by_topic_;
};

}  // namespace Accept
