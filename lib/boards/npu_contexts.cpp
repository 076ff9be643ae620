#include "boards/npu_contexts.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace aieutil::boards {
namespace {

constexpr const char* process_variable = "AIEUTIL_NPU_PID";
constexpr const char* how_to_choose =
    "set AIEUTIL_NPU_PID to a PID or a PID:CONTEXT that 'aieutil examine -r aie-partitions' lists";

bool takes_turns_with(const HardwareContext& other, const HardwareContext& shown) {
  const bool overlaps = shown.partition.locate(other.partition.first) || other.partition.locate(shown.partition.first);
  return overlaps && !(other.pid == shown.pid && other.id == shown.id);
}

}  // namespace

std::vector<HardwareContext> chosen_contexts(std::vector<HardwareContext> all, const DesignChoice& choice) {
  const char* named = std::getenv(process_variable);
  std::erase_if(all, [&](const HardwareContext& context) {
    if (choice.context) return context.pid != choice.context->pid || context.id != choice.context->id;
    if (choice.first_column && context.partition.first != choice.first_column) return true;
    return named != nullptr && trim(named) != std::to_string(context.pid) &&
           trim(named) != fmt::format("{}:{}", context.pid, context.id);
  });
  return all;
}

Obstacle no_chosen_context(const DesignChoice& choice) {
  const std::string listed = "'aieutil examine -r aie-partitions' lists the contexts";
  if (const char* named = std::getenv(process_variable))
    return no_registers(fmt::format("{} is {}, and no such process is using the NPU", process_variable, quote(named)),
                        listed);
  if (choice.first_column && !choice.context)
    return no_registers(fmt::format("no context begins at column {}", choice.first_column->value), listed);
  return no_registers("no application is using the NPU", "start the application first");
}

Obstacle several_chosen_contexts() {
  return {.blocks = {Ability::counters}, .problem = "the NPU has several contexts", .remedy = how_to_choose};
}

std::vector<std::string> notes_on_sharing(const HardwareContext& shown, const std::vector<HardwareContext>& all,
                                          bool is_one_of_several) {
  std::vector<std::string> notes;
  if (is_one_of_several) {
    notes.push_back(fmt::format("the NPU has {}, and this is context {} of process {}; for another, {}",
                                count_of(all.size(), "context"), shown.id, shown.pid, how_to_choose));
  }
  const auto others = std::ranges::count_if(all, [&](const auto& other) { return takes_turns_with(other, shown); });
  if (others != 0) {
    notes.push_back(
        fmt::format("the NPU is shared: this design takes turns on its columns with {}, so what the tiles show may be "
                    "another's work",
                    count_of(static_cast<std::uint64_t>(others), "other context")));
  }
  return notes;
}

JobCounts jobs_of(const HardwareContext& shown, const std::vector<HardwareContext>& all) {
  const auto rivals = std::ranges::count_if(all, [&](const HardwareContext& other) {
    return takes_turns_with(other, shown) && other.submissions > other.completions;
  });
  return {.submitted = shown.submissions, .completed = shown.completions, .rivals = static_cast<std::uint32_t>(rivals)};
}

}  // namespace aieutil::boards
