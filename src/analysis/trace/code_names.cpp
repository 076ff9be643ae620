#include "analysis/trace/code_names.hpp"

#include <algorithm>
#include <map>

#include "array/core/program.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::trace {
namespace {

/// Whether a call and its delay slots end just before `target`.
bool is_return_address(scalar::Program& code, std::uint32_t target) {
  constexpr std::uint32_t longest_call = 16 * (1 + scalar::delay_slots);
  for (std::uint32_t start = target - std::min(target, longest_call); start < target; start += 2) {
    if (std::ranges::count(code.operations(code.bundle_at(start)), scalar::Action::call, &scalar::Operation::action) ==
        0)
      continue;
    std::uint32_t end = start;
    for (unsigned bundle = 0; bundle <= scalar::delay_slots; ++bundle) end += code.bundle_at(end).bytes;
    if (end == target) return true;
  }
  return false;
}

[[noreturn]] void refuse_code(const StreamReport& stream, const Design& design, std::string_view problem) {
  throw Error("the trace is not of this design: {} {} in {}. Give the files of the build that was run",
              to_string(stream.unit), problem, design.source);
}

}  // namespace

void require_own_setup(const StreamReport& stream, const Design& design) {
  const UnitSetup& setup = stream.setup;
  const StreamHealth& health = stream.health;
  if (setup.packet_id.value_or(health.packet_id) != health.packet_id)
    refuse_code(stream, design, fmt::format("sends packet id {}, but has {}", health.packet_id, *setup.packet_id));
  // Damage can make any frame, so that is left to the notes.
  if (!setup.mode || health.undecoded_words != 0 || health.runs_without_start != 0 || health.mode_changed) return;
  if (setup.mode != stream.mode)
    refuse_code(stream, design, fmt::format("records {}, but {}", name_of(stream.mode), name_of(*setup.mode)));
  if (!std::ranges::all_of(stream.events, &EventFigures::configured))
    refuse_code(stream, design, "has events in a slot that is unused");
}

// Damage can make a few wrong PCs, and a jump table a few targets that are no return addresses, so most must be wrong.
void require_own_code(const StreamReport& stream, const Design& design) {
  if (!stream.setup.core || stream.setup.core->code.empty()) return;
  const std::vector<std::uint32_t>& words = stream.setup.core->code;
  const std::vector<HotPc>& pcs = stream.hottest_pcs;
  const auto is_most = [&](std::ptrdiff_t count) { return 2 * static_cast<std::size_t>(count) > pcs.size(); };
  const auto beyond =
      std::ranges::count_if(pcs, [&](const HotPc& hot) { return hot.pc.value >= 4 * words.size() + longest_pc_lead; });
  if (is_most(beyond)) {
    refuse_code(stream, design,
                fmt::format("has {} of its {} beyond the {} of its program", beyond, count_of(pcs.size(), "PC"),
                            count_of(4 * words.size(), "byte")));
  }
  const scalar::InstructionSet* set = scalar::instruction_set(design.geometry.generation);
  if (!stream.execution || set == nullptr || (design.compiled && !design.compiled->generation_is_known)) return;
  scalar::Program code(*set, words, {});
  const auto strange =
      std::ranges::count_if(pcs, [&](const HotPc& hot) { return !is_return_address(code, hot.pc.value); });
  if (is_most(strange)) {
    refuse_code(stream, design,
                fmt::format("returns to {}, of which {} follow no call", count_of(pcs.size(), "place"), strange));
  }
}

std::optional<CodePlace> StreamCode::place_of(std::optional<ProgramCounter> pc) const {
  const auto found = pc ? places.find(*pc) : places.end();
  return found == places.end() ? std::nullopt : std::optional(found->second);
}

double StreamCode::percent(const FunctionSamples& part) const {
  return 100 * static_cast<double>(part.samples) / static_cast<double>(samples);
}

void name_code(StreamReport& stream, std::vector<FunctionCalls> calls) {
  const bool has_pcs = stream.mode != TraceMode::event_time || !stream.functions.empty();
  if (!has_pcs || !stream.setup.core || !stream.setup.core->program) return;
  const CoreProgram& program = *stream.setup.core->program;
  StreamCode& code = stream.code.emplace(StreamCode{.source = program.source, .calls = std::move(calls)});
  const auto name = [&](std::optional<ProgramCounter> pc, bool is_sample = true) {
    if (!pc) return;
    if (auto place = is_sample ? program.place_of_sample(pc->value) : program.place_of(pc->value))
      code.places.try_emplace(*pc, std::move(*place));
  };
  // The target of a jump is an instruction's own address.
  const bool are_samples = !stream.execution;
  std::map<const ProgramFunction*, std::uint64_t> samples;
  for (const HotPc& hot : stream.hottest_pcs) {
    samples[are_samples ? program.function_of_sample(hot.pc.value) : program.function_at(hot.pc.value)] += hot.samples;
    code.samples += hot.samples;
    if (&hot - stream.hottest_pcs.data() < std::ptrdiff_t{StreamReport::hottest_pcs_kept}) name(hot.pc, are_samples);
  }
  for (const auto& [function, count] : samples) {
    code.profile.push_back({.function = function != nullptr ? function->name : "", .samples = count});
  }
  std::ranges::stable_sort(code.profile, std::greater{}, &FunctionSamples::samples);
  for (const EventFigures& event : stream.events) {
    name(event.first_pc);
    name(event.last_pc);
  }
  for (const FunctionTimes& function : stream.functions) {
    if (!function.site) continue;
    name(function.site->call);
    name(function.site->exit);
  }
  if (!stream.execution) return;
  for (const ExecutionStep step : stream.execution->steps) {
    if (step.kind == ExecutionStep::Kind::jump) name(ProgramCounter{static_cast<std::uint16_t>(step.value)}, false);
  }
  name(stream.execution->start_pc);
}

}  // namespace aieutil::trace
