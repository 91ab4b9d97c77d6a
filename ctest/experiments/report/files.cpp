#include "experiments/report/files.hpp"

#include <fmt/core.h>

#include "experiments/report/tables.hpp"
#include "experiments/store/store.hpp"

namespace Accept::experiments {

void save_findings(const Findings& findings) {
  const fs::path folder = findings.build_folder;
  replace_file(folder / "results.csv", runs_as_csv(findings));
  replace_file(folder / "summary.csv", series_as_csv(findings));
  replace_file(folder / "results.json", to_json_text(findings));
}

void withdraw_findings(const fs::path& build_folder) {
  if (!fs::exists(build_folder / "results.json")) return;
  for (const char* name : {"results.csv", "summary.csv", "results.json"}) {
    if (fs::exists(build_folder / name))
      fs::rename(build_folder / name, Store(build_folder).root() / fmt::format("previous-{}", name));
  }
}

}  // namespace Accept::experiments
