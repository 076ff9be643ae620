#include "model/core_program.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace aieutil {
namespace {

/// The last that starts at or before `address`; null if there is none.
template <typename Item>
const Item* last_started(const std::vector<Item>& items, std::uint64_t address) {
  const auto after =
      std::partition_point(items.begin(), items.end(), [&](const Item& item) { return item.start <= address; });
  return after == items.begin() ? nullptr : &*std::prev(after);
}

const ProgramFunction* function_within(const CoreProgram& program, std::uint64_t address, std::uint32_t slack) {
  const ProgramFunction* function = last_started(program.functions, address);
  return function != nullptr && address - function->start < std::uint64_t{function->size} + slack ? function : nullptr;
}

std::optional<CodePlace> place_in(const CoreProgram& program, const ProgramFunction* function, std::uint64_t address) {
  if (function == nullptr) return std::nullopt;
  CodePlace place{.function = function->name, .offset = static_cast<std::uint32_t>(address - function->start)};
  const ProgramLine* row = last_started(program.lines, address);
  if (row != nullptr && row->start >= function->start && row->line != 0) {
    place.file = program.files.at(row->file);
    place.line = row->line;
  }
  return place;
}

}  // namespace

std::string to_string(const CodePlace& place) {
  std::string text = place.offset == 0 ? place.function : fmt::format("{}+{:#x}", place.function, place.offset);
  if (!place.file || !place.line) return text;
  return fmt::format("{} ({}:{})", text, place.file->substr(place.file->find_last_of("/\\") + 1), *place.line);
}

std::string to_string(const CorePosition& position) {
  return to_string(position.place) + (position.caller ? ", called from " + to_string(*position.caller) : "");
}

const ProgramFunction* CoreProgram::function_at(std::uint64_t address) const {
  return function_within(*this, address, 0);
}

std::optional<CodePlace> CoreProgram::place_of(std::uint64_t address) const {
  return place_in(*this, function_at(address), address);
}

const ProgramFunction* CoreProgram::function_of_sample(std::uint64_t pc) const {
  return function_within(*this, pc, longest_pc_lead);
}

std::optional<CodePlace> CoreProgram::place_of_sample(std::uint64_t pc) const {
  return place_in(*this, function_of_sample(pc), pc);
}

std::optional<CorePosition> CoreProgram::position_of(std::optional<std::uint32_t> pc,
                                                     std::optional<std::uint32_t> link_register) const {
  std::optional<CodePlace> place = pc ? place_of_sample(*pc) : std::nullopt;
  if (!place) return std::nullopt;
  // Any other function may have made a call of its own since it was entered, which overwrites the link register.
  const bool is_lock_function = place->function.starts_with("llvm___");
  return CorePosition{.place = std::move(*place),
                      .caller = is_lock_function && link_register ? place_of(*link_register) : std::nullopt};
}

}  // namespace aieutil
