#include "experiments/report/files.hpp"

#include <fcntl.h>

#include "experiments/report/tables.hpp"
#include "experiments/store/store.hpp"
#include "support/error.hpp"

namespace Accept::experiments {

void save_findings(const Findings& findings) {
  const fs::path folder = findings.build_folder;
  replace_file(folder / "results.csv", runs_as_csv(findings));
  replace_file(folder / "summary.csv", series_as_csv(findings));
  replace_file(folder / "results.json", to_json_text(findings));
}

void withdraw_findings(const fs::path& build_folder) {
  constexpr std::string_view kCsvStart = "name,benchmark,platform,emulated,phase,";
  constexpr std::pair<const char*, std::string_view> kFiles[] = {
      {"results.json", "{\n \"build_folder\": "}, {"results.csv", kCsvStart}, {"summary.csv", kCsvStart}};
  for (const auto& [name, start] : kFiles) {
    const fs::path file = build_folder / name;
    if (fs::exists(file) && !read_some(open_file(file, O_RDONLY).get()).starts_with(start))
      fail("{} is not as `accept exp` writes it, and would be replaced. Move it away.", file.native());
  }
  for (const auto& [name, _] : kFiles) {
    if (fs::exists(build_folder / name))
      fs::rename(build_folder / name, Store(build_folder).root() / fmt::format("previous-{}", name));
  }
}

}  // namespace Accept::experiments
