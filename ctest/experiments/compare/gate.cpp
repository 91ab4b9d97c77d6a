#include "experiments/compare/gate.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace Accept::experiments {
namespace {

// Results must not vouch for a program, an input or a design that has changed since they were taken.
void mark_outdated(Findings& findings, const fs::path& build_folder) {
  if (!fs::exists(build_folder / "accept-runs/index.txt")) return;
  Identifier identifier;
  for (const Description& program : load_descriptions(build_folder)) {
    std::error_code absent;
    if (!fs::equivalent(program.build_folder, build_folder, absent) || !fs::exists(program.program)) continue;
    for (Series& series : findings.series) {
      if (series.name != program.name) continue;
      const Identity now =
          identifier.identify(program, series.phase == "test" ? Phase::kTest : Phase::kTraining, "");
      series.is_outdated = now.elf_hash != series.elf_hash || now.inputs_hash != series.inputs_hash ||
                           now.design_hash != series.design_hash;
    }
  }
}

int conclude(const std::vector<Comparison>& comparisons) {
  fmt::print("{}", format_comparisons(comparisons));
  return passes(comparisons) ? 0 : 1;
}

int time_in_alternation(const GateSettings& settings) try {
  Session session;
  session.note("timing the old and the new programs in turns");
  Alternation runs({settings.before, settings.after}, settings.alternation, session);
  return conclude(compare(runs.before(), runs.after(), settings.tolerances,
                          [&](const Series& series) { return runs.run_more(series); }));
} catch (const Cancelled&) {
  return 128 + Session::signal_caught();
}

}  // namespace

int run_gate(const GateSettings& settings) {
  const Pattern valid(settings.tolerances.allowed);
  if (is_native_build(settings.before) && is_native_build(settings.after))
    return time_in_alternation(settings);
  const Findings before = load_findings(settings.before);
  Findings after = load_findings(settings.after);
  mark_outdated(after, settings.after);
  return conclude(compare(before, after, settings.tolerances));
}

}  // namespace Accept::experiments
