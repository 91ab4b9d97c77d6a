#include "runs/in_place.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "runs/argument_paths.hpp"
#include "support/error.hpp"

namespace Accept {
namespace {

// Empty if the path cannot be followed.
fs::path with_real_folder(const fs::path& name) {
  std::error_code error;
  const fs::path path = fs::absolute(name), folder = fs::weakly_canonical(path.parent_path(), error);
  return error ? fs::path() : folder / path.filename();
}

bool holds(const fs::path& file, std::string_view bytes) {
  return fs::is_regular_file(fs::symlink_status(file)) && fs::file_size(file) == bytes.size() &&
         hash_of_file(file) == hash_of(bytes);
}

}  // namespace

InPlace::InPlace(const Description& description, Phase phase) try
    : program_name_(description.name), roots_{fs::current_path()} {
  std::vector<std::string> words = description.args_for(phase);
  for (const Input& input : description.inputs) words.push_back(input.name);
  for (const fs::path& path : paths_in_arguments(words)) roots_.insert(with_real_folder(path));
  for (const InputEntry& input : list_inputs(description)) given_[input.name] = stamp_of(input.source);
} catch (const std::exception& error) {
  throw InputError(error.what());
}

std::optional<fs::path> InPlace::place_of(const fs::path& name) const {
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::absolute(name), error);
  if (error || fs::is_symlink(fs::symlink_status(place, error))) return {};  // The link leads nowhere.
  for (fs::path path = place; path.has_filename(); path = path.parent_path()) {
    if (roots_.contains(path)) return place;
  }
  // In the root folder, only what the program names as relative is the working folder's.
  return roots_.contains("/") && name.is_relative() ? std::optional(place) : std::nullopt;
}

bool InPlace::is_as_given(const std::string& name) const {
  const auto given = given_.find(name);
  return given != given_.end() && given->second == stamp_of(name);
}

void InPlace::put(const std::string& name, const fs::path& place, std::string_view bytes,
                  wire::WriteMode mode) const {
  fs::create_directories(place.parent_path());
  const fs::file_status status = fs::symlink_status(place);
  if (fs::exists(status) && !fs::is_regular_file(status)) fail("something other than a file has that name");
  if (!fs::exists(status) || mode == wire::WriteMode::kAppend) {
    const int flags = mode == wire::WriteMode::kAppend ? O_APPEND : O_TRUNC;
    return write_and_close(open_file(place, O_WRONLY | O_CREAT | O_NOFOLLOW | flags), bytes, place);
  }
  if (mode == wire::WriteMode::kUpdate && !is_as_given(name) && !holds(place, bytes)) {
    if (given_.contains(name)) fail("it changed here during the run");
    fail("the program could not see the file of that name that is here. Give it as an argument or with -i");
  }
  checked(access(place.c_str(), W_OK), "write it");
  replace_file(place, bytes);
  fs::permissions(place, status.permissions());
}

// It replaces nothing: if the name is taken by other content, it tries <name>.results.2, and so on.
fs::path InPlace::keep_aside(const std::string& name, std::string_view bytes) const {
  for (int number = 1;; ++number) {
    const std::string suffix = number == 1 ? "" : fmt::format(".{}", number);
    fs::path path = fmt::format("{}.results{}", program_name_, suffix) / stored_path_of(name);
    if (with_real_folder(path) != fs::current_path() / path) {
      if (is_taken(*path.begin())) continue;
      fail("cannot keep {} as {}", name, path.native());
    }
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    Fd file(error ? -1 : open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file) {
      write_and_close(std::move(file), bytes, path);
      return path;
    }
    if (!error) error.assign(errno, std::generic_category());
    if (error != std::errc::file_exists && error != std::errc::not_a_directory)
      fail("cannot keep {} as {}: {}", name, path.native(), error.message());
    if (holds(path, bytes)) return path;
  }
}

void InPlace::remove_inputs(const Transcript& transcript, bool all_arrived, FileNotes& notes) const {
  // Backwards, so that a folder is empty by its turn.
  for (const std::string& name :
       std::vector(transcript.removed_inputs.rbegin(), transcript.removed_inputs.rend())) {
    // A file that the program renamed must not go unless its new one has come.
    const bool may_go = all_arrived && given_.contains(name) && place_of(name);
    const bool gone = may_go && (given_.at(name).empty() ? rmdir(name.c_str()) == 0
                                                         : is_as_given(name) && unlink(name.c_str()) == 0);
    if (!gone)
      notes.add("left as they were", fmt::format("it removed {}, which is left as it was here", name));
  }
}

void InPlace::apply(const Transcript& transcript, Result& result) const {
  FileNotes notes;
  bool all_arrived = transcript.lost_files.empty();
  std::string failure;
  for (const auto* files : {&transcript.files, &transcript.outside_files}) {
    for (const auto& [name, bytes] : *files) {
      std::string why = "it leads out of the working folder and the paths that arguments name";
      const std::optional<fs::path> place = place_of(name);
      try {
        if (place) {
          put(name, *place, bytes, transcript.write_modes.at(name));
          continue;
        }
      } catch (const std::exception& error) {
        why = error.what();
        failure = fmt::format("{} could not be put in place", name);
      }
      all_arrived = false;
      try {
        notes.add(
            fmt::format("in {}.results", program_name_),
            fmt::format("it wrote {}, which is in {}: {}", name, keep_aside(name, bytes).native(), why));
      } catch (const std::exception& error) {
        notes.add("lost", fmt::format("{} is lost: {}; {}", name, why, error.what()));
        failure = fmt::format("{} could not be written", name);
      }
    }
  }
  for (const std::string& name : transcript.made_folders) {
    std::error_code error;
    const std::optional<fs::path> place = place_of(name);
    if (place) fs::create_directories(*place, error);
    if (!place || error)
      notes.add("folders that were not made", fmt::format("its folder {} was not made here", name));
  }
  remove_inputs(transcript, all_arrived, notes);
  notes.add_to(result);
  if (!failure.empty() && result.status == Status::kPassed) result.end_as(Status::kFailed, failure);
}

}  // namespace Accept
