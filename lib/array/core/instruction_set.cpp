#include "array/core/instruction_set.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include "base/text.hpp"

namespace aieutil::scalar {
namespace {

using Tokens = std::span<const std::string_view>;

/// In the order of `Action`.
constexpr std::string_view action_names =
    "other forget blur move add add_carry add_plain sub sub_carry mul mul_add mul_sub divide_step and or xor "
    "shift_logical shift_signed abs clz popcount extend_signed extend_unsigned eq ne lt ge ltu geu is_zero not_zero "
    "select_zero select_nonzero load load_signed store jump jump_zero jump_nonzero jump_decrement call return acquire "
    "release event done stream_read stream_write cascade_read cascade_write bus_read bus_write";

std::uint8_t place_in(Tokens names, std::string_view name) {
  return static_cast<std::uint8_t>(std::ranges::find(names, name) - names.begin());
}

std::uint64_t number_in(std::string_view text, int base) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

std::uint8_t small_number(std::string_view text) { return static_cast<std::uint8_t>(number_in(text, 10)); }

std::string_view before(std::string_view text, char mark) { return text.substr(0, text.find(mark)); }

std::string_view after(std::string_view text, char mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? std::string_view{} : text.substr(at + 1);
}

BundleBits wide_number(std::string_view text) {
  const std::size_t high_digits = text.size() - std::min<std::size_t>(text.size(), 16);
  return {number_in(text.substr(high_digits), 16), number_in(text.substr(0, high_digits), 16)};
}

BitField bit_field(std::string_view text) { return {small_number(text), small_number(after(text, ':'))}; }

Layout read_layout(Tokens tokens) {
  Layout layout{.bytes = small_number(tokens[0]),
                .mask = wide_number(before(tokens[1], '/')),
                .value = wide_number(after(tokens[1], '/'))};
  for (const std::string_view slot : tokens.subspan(2)) {
    layout.slots.at(place_in(slot_names, before(slot, '@'))) = bit_field(after(slot, '@'));
  }
  return layout;
}

void read_class(Tokens tokens, std::vector<RegisterClass>& classes) {
  if (classes.empty() || classes.back().name != tokens[0]) classes.push_back({.name = tokens[0]});
  for (const std::string_view names : tokens.subspan(1)) {
    Registers& registers = classes.back().by_code.emplace_back();
    if (names == "-") continue;
    for (const std::string_view name : split(names, '+')) registers.push_back(register_named(name).value());
  }
}

Operand read_operand(char key, std::string_view text, const std::vector<RegisterClass>& classes) {
  const std::string_view type = before(text, '@');
  const std::string_view fields = after(text, '@');
  if (fields.empty()) return {.key = key, .index = register_named(type).value()};
  Operand operand{.key = key, .low = bit_field(fields), .high = bit_field(after(fields, '+'))};
  operand.scale = std::max<std::uint8_t>(1, small_number(after(fields, '*')));
  const auto found = std::ranges::find(classes, type, &RegisterClass::name);
  operand.index = static_cast<std::uint8_t>(found - classes.begin());
  operand.type = found != classes.end() ? Operand::Type::of_class
                 : type == "u"          ? Operand::Type::unsigned_number
                 : type == "s"          ? Operand::Type::signed_number
                                        : Operand::Type::negative_number;
  return operand;
}

void read_encodings(Tokens tokens, const std::vector<RegisterClass>& classes, std::vector<Encoding>& slot) {
  static const std::vector<std::string_view> actions = split(action_names, ' ');
  std::size_t action_at = 1;
  while (!after(tokens[action_at], '/').empty()) ++action_at;
  Encoding encoding{.name = tokens[0], .action = static_cast<Action>(place_in(actions, tokens[action_at]))};
  for (const std::string_view token : tokens.subspan(action_at + 1)) {
    const std::string_view key = before(token, '=');
    const std::string_view value = after(token, '=');
    if (key == "bytes") {
      encoding.bytes = small_number(value);
    } else if (key == "latency") {
      encoding.latency = small_number(value);
    } else if (key == "late") {
      encoding.late = true;
    } else {
      encoding.operands.push_back(read_operand(key[0], value, classes));
    }
  }
  for (const std::string_view pattern : tokens.subspan(1, action_at - 1)) {
    encoding.mask = number_in(pattern, 16);
    encoding.value = number_in(after(pattern, '/'), 16);
    slot.push_back(encoding);
  }
}

InstructionSet read_instruction_set(std::string_view text) {
  InstructionSet set;
  std::uint8_t slot = 0;
  for (const std::string_view line : split(trim(text), '\n')) {
    const std::vector<std::string_view> tokens = split(line, ' ');
    const Tokens rest = Tokens(tokens).subspan(1);
    if (tokens[0] == "bundle") {
      set.layouts.push_back(read_layout(rest));
    } else if (tokens[0] == "kept") {
      for (const std::string_view name : rest) set.kept.at(register_named(name).value()) = true;
    } else if (tokens[0] == "class") {
      read_class(rest, set.classes);
    } else if (tokens[0] == "slot") {
      slot = place_in(slot_names, rest[0]);
    } else {
      read_encodings(tokens, set.classes, set.slots.at(slot));
    }
  }
  return set;
}

}  // namespace

std::optional<std::uint8_t> register_named(std::string_view name) {
  static constexpr std::array<std::string_view, 7> singles{"sp", "lr", "ls", "le", "lc", "carry", "?"};
  static constexpr std::array<std::string_view, 5> banks_of_eight{"p", "m", "dj", "dn", "dc"};
  const std::size_t digits = name.find_first_of("0123456789");
  if (digits == std::string_view::npos) {
    const std::uint8_t single = place_in(singles, name);
    if (single == singles.size()) return std::nullopt;
    return static_cast<std::uint8_t>(reg::sp + single);
  }
  const std::uint8_t number = small_number(name.substr(digits));
  if (name.substr(0, digits) == "r" && number < reg::p0) return number;
  const std::uint8_t bank = place_in(banks_of_eight, name.substr(0, digits));
  if (bank == banks_of_eight.size() || number >= 8) return std::nullopt;
  return static_cast<std::uint8_t>(reg::p0 + 8 * bank + number);
}

const InstructionSet* instruction_set(Generation generation) {
  switch (generation) {
    case Generation::aie:
    case Generation::aie2ps: break;
    case Generation::aie_ml: {
      static const InstructionSet set = read_instruction_set(aie2_encodings());
      return &set;
    }
    case Generation::aie2p: {
      static const InstructionSet set = read_instruction_set(aie2p_encodings());
      return &set;
    }
  }
  return nullptr;
}

}  // namespace aieutil::scalar
