// Does on the host what a program did to its files on a board. A board is trusted only with our working
// folder's tree and the paths that the command line names. What else it sends is kept in <name>.results.
#pragma once

#include "runs/file_notes.hpp"
#include "runs/platform.hpp"

namespace Accept {

class InPlace {
 public:
  // Before the inputs are read, so that a later change to one is noticed.
  InPlace(const Description& description, Phase phase);

  // A file that belongs in place and cannot go there fails the run.
  void apply(const Transcript& transcript, Result& result) const;

 private:
  std::optional<fs::path> place_of(const fs::path& name) const;
  void put(const std::string& name, const fs::path& place, std::string_view bytes,
           wire::WriteMode mode) const;
  bool is_as_given(const std::string& name) const;
  fs::path keep_aside(const std::string& name, std::string_view bytes) const;
  void remove_inputs(const Transcript& transcript, bool all_arrived, FileNotes& notes) const;

  std::string program_name_;
  std::set<fs::path> roots_;                  // With symbolic links resolved, up to their last part.
  std::map<std::string, std::string> given_;  // The inputs' stamps, which are empty for folders.
};

}  // namespace Accept
