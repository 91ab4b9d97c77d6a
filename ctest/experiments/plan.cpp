#include "experiments/plan.hpp"

#include <algorithm>
#include <set>

#include "boards/bitstream.hpp"
#include "boards/pool.hpp"
#include "experiments/machine.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::experiments {
namespace {

// A name that is picked brings its variants, or its benchmark.
void pick_trials(std::deque<Trial>& trials, const Pattern& picked) {
  const bool picks_all = picked.found_in(trials.front().description.name);
  for (Trial& trial : trials) trial.is_picked = picks_all || picked.found_in(trial.description.name);
  trials.front().is_picked = std::ranges::any_of(trials, &Trial::is_picked);
}

// ps7_init sets the clocks and the DDR timing, so boards that differ in it are of different kinds.
std::string kind_of(const BoardConfig& board, const std::vector<BoardConfig>& all) {
  std::string hardware = hardware_of(board);
  const bool is_ambiguous = std::ranges::any_of(all, [&](const BoardConfig& other) {
    return hardware_of(other) == hardware && other.emulated == board.emulated &&
           other.ps7_init != board.ps7_init;
  });
  if (is_ambiguous && !board.ps7_init.empty())
    hardware += " with ps7_init " + hash_of(board.ps7_init).substr(0, 8);
  return hardware;
}

class Planner {
 public:
  explicit Planner(const Settings& settings) : settings_(settings), picked_(settings.only) {}

  void add(const Family& family) {
    if (family.front().platform == "host") return add_to(host(), family);
    const std::vector<Platform*>& kinds = kinds_of_board(family.front().boards_file);
    std::set<const Description*> homeless;
    for (const Description& program : family) {
      if (settings_.board.empty() &&
          std::ranges::none_of(kinds, [&](const Platform* kind) { return suits(*kind, program, kinds); }))
        homeless.insert(&program);
    }
    for (Platform* const kind : kinds) {
      Family here{family.front()};
      bool is_wanted = false;
      for (const Description& program : family) {
        // The first kind takes what suits none, so that the reason is reported.
        if (!suits(*kind, program, kinds) && !(kind == kinds.front() && homeless.contains(&program)))
          continue;
        is_wanted = true;
        if (program.is_variant()) here.push_back(program);
      }
      // A variant needs its baseline beside it.
      if (!homeless.contains(&family.front()) && !suits(*kind, here.front(), kinds))
        here.front().board.clear();
      if (is_wanted) add_to(*kind, here);
    }
  }

  std::deque<Platform> plan;

 private:
  void add_to(Platform& platform, const Family& family) {
    Study& study = add_study(platform, family, identifier_, Store(family.front().build_folder),
                             settings_.repetitions, settings_.test_repetitions);
    pick_trials(study.training, picked_);
    pick_trials(study.test, picked_);
  }

  Platform& host() {
    if (host_) return *host_;
    host_ = &plan.emplace_back();
    if (!settings_.use_slurm) host_->hardware = cpu_name();
    host_->key = fmt::format("{} {} {}", settings_.use_slurm ? "slurm " + choice_of_nodes() : host_name(),
                             host_->hardware, settings_.cores_per_run);
    return *host_;
  }

  // The sbatch options that can change a time.
  std::string choice_of_nodes() const {
    std::string choice;
    for (const std::string& option : settings_.slurm.options) {
      for (const char* name :
           {"-p", "--partition", "-C", "--constraint", "-w", "--nodelist", "--exclusive", "--export"}) {
        if (option.starts_with(name)) choice += option + ' ';
      }
    }
    return choice;
  }

  const std::vector<Platform*>& kinds_of_board(const fs::path& configured) {
    const fs::path file =
        find_boards_file(settings_.boards_file.empty() ? configured : fs::path(settings_.boards_file));
    std::vector<Platform*>& kinds = kinds_[file];
    if (!kinds.empty()) return kinds;
    const std::vector<BoardConfig> all = load_boards(file);
    for (BoardConfig board : all) {
      if (!is_selected(board, settings_.board)) continue;
      const std::string hardware = kind_of(board, all);
      auto kind = std::ranges::find_if(kinds, [&](const Platform* other) {
        return other->hardware == hardware && other->is_emulated() == board.emulated;
      });
      if (kind == kinds.end()) kind = kinds.insert(kind, &plan.emplace_back());
      (*kind)->hardware = hardware;
      if (!board.shared) board.name += fmt::format("-{}", (*kind)->boards.size() + 1);
      (*kind)->boards.push_back(std::move(board));
    }
    if (kinds.empty())
      fail("no board has the name or model \"{}\". `accept boards` lists them.", settings_.board);
    for (Platform* const kind : kinds) {
      std::set<std::string> facts;
      for (const BoardConfig& board : kind->boards) {
        facts.insert(fmt::format("{} {} {} {} {}", board.model.name, board.model.cpu_hz, board.model.ddr_mib,
                                 board.emulated, hash_of(board.ps7_init)));
      }
      kind->key = join({facts.begin(), facts.end()}, ",");
    }
    return kinds;
  }

  bool suits(const Platform& kind, const Description& program, const std::vector<Platform*>& kinds) {
    const auto admits = [&](const Platform* candidate) {
      return std::ranges::any_of(candidate->boards,
                                 [&](const BoardConfig& board) { return is_selected(board, program.board); });
    };
    if (!kind.boards.front().shared) {  // With no boards file, one kind of emulator stands in.
      const auto first = std::ranges::find_if(kinds, admits);
      return &kind == (first == kinds.end() ? kinds.front() : *first);
    }
    const std::vector<std::string>& parts = kind.boards.front().model.parts;
    const std::string& part = part_of(program.bitstream);
    return admits(&kind) && (part.empty() || parts.empty() || std::ranges::count(parts, part) > 0);
  }

  const std::string& part_of(const fs::path& bitstream) {
    const auto [entry, is_new] = parts_.try_emplace(bitstream);
    try {
      if (is_new && !bitstream.empty()) entry->second = read_design(bitstream).bitstream.part;
    } catch (const std::exception&) {  // Its runs fail, and say why.
    }
    return entry->second;
  }

  const Settings& settings_;
  const Pattern picked_;
  Identifier identifier_;
  Platform* host_ = nullptr;
  std::map<std::string, std::vector<Platform*>> kinds_;
  std::map<std::string, std::string> parts_;
};

// The emulators that stand in for a board leave half of the cores to host runs.
void limit_stand_ins(Platform& platform, const std::deque<Platform>& plan, const Settings& settings) {
  if (platform.is_host() || platform.boards.front().shared) return;
  const bool must_share = !settings.use_slurm && std::ranges::any_of(plan, [](const Platform& one) {
    return one.is_host() && one.has_work();
  });
  std::size_t count = std::max<std::size_t>(physical_cores().size() / (must_share ? 2 : 1), 1);
  if (settings.jobs > 0) count = std::min<std::size_t>(count, settings.jobs);
  platform.boards.resize(std::min(platform.boards.size(), count));
}

std::string describe_route(const Platform& platform, const Settings& settings) {
  if (platform.is_host())
    return settings.use_slurm ? "host: as job arrays on Slurm" : "host: on this machine, each run pinned";
  std::vector<std::string> names;
  for (const BoardConfig& board : platform.boards) names.push_back(board.name);
  return fmt::format("{}{}: one run at a time on each of {}", platform.hardware,
                     platform.is_emulated() ? ", emulated" : "", join(names, ", "));
}

}  // namespace

bool Platform::has_work() const {
  return std::ranges::any_of(studies, [](const Study& study) { return study.training.front().is_picked; });
}

std::string hardware_of(const BoardConfig& board) {
  return fmt::format("{} at {:.0f} MHz", board.model.name, board.model.cpu_hz / 1e6);
}

bool is_host_build(const fs::path& path) {
  if (!fs::exists(path / "accept-runs/index.txt")) return false;
  const std::vector<Description> all = load_descriptions(path);
  return !all.empty() && all.front().platform == "host";
}

std::vector<Family> families_in(const fs::path& build_folder) {
  std::vector<Family> families;
  std::map<std::string, std::size_t> places;
  for (Description& description : load_descriptions(build_folder)) {
    const auto [place, is_new] = places.try_emplace(description.benchmark, families.size());
    if (is_new) families.emplace_back();
    families[place->second].push_back(std::move(description));
  }
  return families;
}

Study& add_study(Platform& platform, const Family& family, Identifier& identifier, const Store& store,
                 int repetitions, int test_repetitions) {
  Study& study = platform.studies.emplace_back();
  const auto add_trials = [&](std::deque<Trial>& trials, Phase phase, int count) {
    for (const Description& program : family) {
      trials.emplace_back(program, phase, identifier.identify(program, phase, platform.key), store, count,
                          trials.empty() ? nullptr : &trials.front());
    }
  };
  add_trials(study.training, Phase::kTraining, repetitions);
  add_trials(study.test, Phase::kTest, test_repetitions);
  return study;
}

std::deque<Platform> make_plan(const Settings& settings, const std::function<void(Description&)>& prepare) {
  Planner planner(settings);
  for (const std::string& folder : settings.build_folders) {
    for (Family& family : families_in(folder)) {
      if (std::error_code absent; !fs::equivalent(family.front().build_folder, folder, absent))
        fail("{} was configured as {}. Run cmake again.", folder, family.front().build_folder.native());
      std::ranges::for_each(family, prepare);
      planner.add(family);
    }
  }
  const bool is_empty = std::ranges::none_of(planner.plan, &Platform::has_work);
  if (is_empty && !settings.only.empty()) fail("no program's name matches \"{}\"", settings.only);
  if (is_empty)
    fail("there is no benchmark to run. A Zynq build has only those that accept_run_on_zynq names.");
  for (Platform& platform : planner.plan) limit_stand_ins(platform, planner.plan, settings);
  return std::move(planner.plan);
}

std::string format_plan(const std::deque<Platform>& plan, const Settings& settings) {
  std::string text;
  long training = 0, test = 0, kept = 0;
  for (const Platform& platform : plan) {
    if (!platform.has_work()) continue;
    std::vector<std::vector<std::string>> rows{
        {"Program", "Training runs", "Test runs", "Stored", "Bitstream"}};
    for (const Study& study : platform.studies) {
      for (std::size_t i = 0; i < study.training.size(); ++i) {
        const Trial &first = study.training[i], &second = study.test[i];
        if (!first.is_picked) continue;
        const int later = second.missing();
        rows.push_back({first.description.name, std::to_string(first.missing()),
                        fmt::format("{}{}", i > 0 && later > 0 ? "if optimal, " : "", later),
                        std::to_string(first.kept() + second.kept()),
                        first.description.bitstream.filename()});
        training += first.missing();
        test += later;
        kept += first.kept() + second.kept();
      }
    }
    text += fmt::format("{}\n{}\n", describe_route(platform, settings), format_table(rows, "lrrrl"));
  }
  return text + fmt::format("{} training runs and at most {} test runs to do; {} are stored.\n", training,
                            test, kept);
}

}  // namespace Accept::experiments
