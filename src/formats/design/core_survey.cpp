#include "formats/design/core_survey.hpp"

#include <algorithm>

#include "array/dma_setup.hpp"

namespace aieutil::design {
namespace {

using scalar::Step;
using scalar::StepKind;

constexpr std::size_t most_steps_surveyed = 4096;
constexpr std::uint32_t most_bundles_surveyed = 1 << 20;
/// A loop of so many rounds stands for "forever".
constexpr std::uint64_t endless_rounds = 1 << 24;

class Surveyor {
 public:
  explicit Surveyor(const scalar::Interpreter& core) : core_(core) {}

  std::optional<CoreSurvey> run(const std::set<std::uint8_t>& expected, std::uint32_t& bundles_left) {
    while (steps_.size() < most_steps_surveyed && bundles_left != 0) {
      const Step step = core_.next(state_, bundles_left);
      bundles_left -= std::min(bundles_left, step.bundles);
      if (step.obstacle == scalar::Obstacle::endless) break;
      if (step.kind == StepKind::gave_up) return std::nullopt;
      if (step.kind == StepKind::done) return result(0);
      steps_.emplace_back(step, 1);
      // With Chess every lock is taken at one address, and the link register tells from where.
      const Place place{state_.pc, state_.registers[scalar::reg::lr].bits};
      if (places_.insert(place).second) last_new_ = steps_.size();
      if (step.kind == StepKind::release) survey_.released.insert(step.lock);
      if (step.kind != StepKind::acquire) continue;
      survey_.acquired.insert(step.lock);
      if (const std::optional<std::size_t> period = skip_rounds(place)) return result(*period);
      if (has_settled() && std::ranges::includes(survey_.acquired, expected)) break;
    }
    return has_settled() ? result(0) : std::nullopt;
  }

 private:
  using Place = std::pair<std::uint32_t, std::uint32_t>;
  struct Visit {
    scalar::State state;
    std::size_t steps = 0;
  };

  /// Nothing new has come for three times as long as it took to find all the rest.
  [[nodiscard]] bool has_settled() const { return steps_.size() >= std::max<std::size_t>(4 * last_new_, 64); }

  /// If the core has been here before, skips the rounds that are sure to go the same way. If those never end, gives the
  /// step with which the round begins.
  std::optional<std::size_t> skip_rounds(Place place) {
    const auto [visit, is_first] = visits_.try_emplace(place, Visit{state_, steps_.size()});
    if (is_first) return std::nullopt;
    const auto& [earlier, first] = visit->second;
    const std::uint64_t rounds = core_.repeats(earlier, state_, steps_.size() - first);
    if (rounds >= endless_rounds) return first;
    if (rounds == 0) {
      visit->second = {state_, steps_.size()};
      return std::nullopt;
    }
    core_.skip(earlier, state_, steps_.size() - first, rounds);
    for (auto& [step, times] : std::span(steps_).subspan(first)) times += static_cast<double>(rounds);
    visits_.clear();
    return std::nullopt;
  }

  /// Calls are counted from step `counted` on.
  std::optional<CoreSurvey> result(std::size_t counted) {
    const auto uses_lock = [](const auto& each) {
      return each.first.kind == StepKind::acquire || each.first.kind == StepKind::release;
    };
    const auto first = std::ranges::find_if(steps_, uses_lock);
    auto end = steps_.end();
    if (state_.done) end = std::find_if(steps_.rbegin(), steps_.rend(), uses_lock).base();
    for (auto each = first; each < end; ++each) {
      const auto& [step, times] = *each;
      if (step.kind != StepKind::kernel) continue;
      auto call = std::ranges::find(survey_.calls, step.pc, &CoreSurvey::Call::site);
      if (call == survey_.calls.end()) call = survey_.calls.insert(call, {.callee = step.callee, .site = step.pc});
      if (static_cast<std::size_t>(each - steps_.begin()) >= counted) call->count += times;
    }
    return std::move(survey_);
  }

  const scalar::Interpreter& core_;
  scalar::State state_;
  CoreSurvey survey_;
  /// Each with how often it ran, the skipped rounds included.
  std::vector<std::pair<Step, double>> steps_;
  std::set<Place> places_;
  std::size_t last_new_ = 0;
  std::map<Place, Visit> visits_;
};

}  // namespace

scalar::Interpreter interpreter_of(const RegisterImage& image, const Geometry& geometry, Tile core) {
  scalar::DataMemory memory;
  for (const Offset offset : image.written(core, Offset{0}, geometry.data_memory_bytes(TileKind::core))) {
    if (const std::optional<std::uint32_t> word = image.known(core, offset)) memory.words[offset.value] = *word;
  }
  for (unsigned id = 0; id < dma_of(geometry.generation, TileKind::core).descriptors; ++id) {
    const auto stored = compiled::stored_descriptor(image, geometry, core, id);
    if (stored)
      memory.buffers.push_back({static_cast<std::uint32_t>(stored->value.byte_address), 4 * stored->value.words});
  }
  return {geometry.generation, image.program(core), std::move(memory)};
}

std::optional<CoreSurvey> survey_core(const scalar::Interpreter& core, const std::set<std::uint8_t>& expected) {
  std::uint32_t bundles_left = most_bundles_surveyed;
  return survey_core(core, expected, bundles_left);
}

std::optional<CoreSurvey> survey_core(const scalar::Interpreter& core, const std::set<std::uint8_t>& expected,
                                      std::uint32_t& bundles_left) {
  return Surveyor(core).run(expected, bundles_left);
}

}  // namespace aieutil::design
