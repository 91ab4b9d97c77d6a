// The current folder in the file system in RAM.
#include <cstring>

#include "zynq/files.hpp"

namespace Accept::zynq::files {
namespace {

// The folder in which the program starts has no absolute path on the host, so it gets this one.
constexpr char kFirstFolder[] = "/accept-work";

char current_folder[sizeof(Path)];

}  // namespace

Location::Location(const char* typed) : path_(typed) {
  constexpr std::size_t kPrefix = sizeof kFirstFolder - 1;
  const char* folder = current_folder;
  if (*typed == '/') {
    if (std::strncmp(typed, kFirstFolder, kPrefix) != 0 || (typed[kPrefix] && typed[kPrefix] != '/')) return;
    folder = ".";
    typed += kPrefix;
  } else if (!*typed || !*folder) {
    return;
  }
  const bool fits = std::strlen(folder) + std::strlen(typed) + 2 <= sizeof joined_;
  path_ = fits ? std::strcat(std::strcat(std::strcpy(joined_, folder), "/"), typed) : "";
}

void change_folder(const Node& folder) { std::strcpy(current_folder, folder.path); }

void write_absolute_path(const Node& node, char* buffer) {
  std::strcpy(buffer, *node.path == '/' ? "" : kFirstFolder);
  if (*node.path && *node.path != '/') std::strcat(buffer, "/");
  std::strcat(buffer, node.path);
}

}  // namespace Accept::zynq::files
