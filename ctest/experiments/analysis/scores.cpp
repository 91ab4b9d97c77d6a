#include "experiments/analysis/scores.hpp"

#include "experiments/store/reads.hpp"
#include "support/json.hpp"

namespace Accept::experiments {
namespace {

struct StoredScore {
  std::string precise{}, output{};
  Score score{};
  std::string reads{};  // Those of eval.py.
};

void score_fields(auto field, auto& stored) {
  field("precise", stored.precise);
  field("output", stored.output);
  field("error", stored.score.error);
  field("difference", stored.score.difference);
  field("reads", stored.reads);
}

}  // namespace

Scores::Scores(const Trial& trial)
    : trial_(trial), journal_(trial.store.scores(trial.identity.key, trial.identity.scorer_key)) {
  journal_.read([&](std::string_view line) {
    const Json json = Json::parse(line, nullptr, false);
    if (!json.is_object()) return;
    StoredScore stored;
    score_fields(JsonReader{json}, stored);
    if (trial.description.eval.empty() || reads_are_unchanged(trial.store, stored.reads))
      known_[{stored.precise, stored.output}] = stored.score;
  });
}

const Score& Scores::of(const std::string& precise, const std::string& output) {
  if (const auto found = known_.find({precise, output}); found != known_.end()) return found->second;
  const Store& store = trial_.store;
  store.require_intact(precise);
  store.require_intact(output);
  FileWatch watch;
  StoredScore stored{precise, output,
                     score_outputs(trial_.description, store.outputs(precise), store.outputs(output),
                                   {&trial_.identity.environment->variables, &watch})};
  if (stored.score.refusal.empty()) {
    if (!trial_.description.eval.empty()) stored.reads = record_reads(store, watch);
    Json json;
    score_fields(JsonWriter{json}, stored);
    journal_.append(own_writer_name(), json_text(json, -1));
  }
  return known_[{precise, output}] = stored.score;
}

}  // namespace Accept::experiments
