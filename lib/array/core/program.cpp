#include "array/core/program.hpp"

#include <algorithm>

namespace aieutil::scalar {
namespace {

std::uint64_t bits_in(std::uint64_t bits, BitField field) {
  return (bits >> field.position) & ((std::uint64_t{1} << field.width) - 1);
}

std::uint64_t slot_bits(const BundleBits& bits, BitField slot) {
  const unsigned at = slot.position;
  const std::uint64_t shifted = at >= 64  ? bits[1] >> (at - 64)
                                : at == 0 ? bits[0]
                                          : bits[0] >> at | bits[1] << (64 - at);
  return bits_in(shifted, {0, slot.width});
}

std::uint64_t code_of(const Operand& operand, std::uint64_t bits) {
  return bits_in(bits, operand.low) | bits_in(bits, operand.high) << operand.low.width;
}

std::uint32_t constant_of(const Operand& operand, std::uint64_t bits) {
  const std::uint64_t range = std::uint64_t{1} << (operand.low.width + operand.high.width);
  const std::uint64_t code = code_of(operand, bits);
  const bool negative = operand.type == Operand::Type::negative_number ||
                        (operand.type == Operand::Type::signed_number && code >= range / 2);
  return static_cast<std::uint32_t>((negative ? code - range : code) * operand.scale);
}

std::vector<DataMemory::Range> merged(std::vector<DataMemory::Range> ranges) {
  constexpr std::uint32_t most = 1U << 20;
  std::ranges::sort(ranges, {}, &DataMemory::Range::offset);
  std::vector<DataMemory::Range> result;
  for (DataMemory::Range range : ranges) {
    if (range.offset >= most || range.bytes == 0) continue;
    range.bytes = std::min(range.bytes, most);
    if (result.empty() || range.offset > result.back().offset + result.back().bytes) {
      result.push_back(range);
    } else {
      result.back().bytes = std::max(result.back().bytes, range.offset + range.bytes - result.back().offset);
    }
  }
  return result;
}

std::uint8_t argument_bit(std::uint8_t number) {
  return number >= reg::p0 && number < reg::p0 + 6 ? static_cast<std::uint8_t>(1U << (number - reg::p0)) : 0;
}

/// Notes what an operation of a callee does, other than where it goes.
void note_operation(const Operation& operation, std::uint8_t written, Callee& callee) {
  note_effects(operation.action, callee.effects);
  for (const Input& input : {operation.a, operation.b}) {
    callee.pointer_arguments |= static_cast<std::uint8_t>(argument_bit(input.reg) & ~written);
  }
  switch (operation.action) {
    case Action::acquire:
    case Action::release:
    case Action::done: callee.must_follow = true; break;
    case Action::event:
      callee.effects.event0 |= operation.a.constant == 0;
      callee.effects.event1 |= operation.a.constant == 1;
      break;
    case Action::store: callee.stores |= operation.b.reg != reg::sp; break;
    default: break;
  }
}

}  // namespace

void note_effects(Action action, Effects& effects) {
  effects.reads_stream |= action == Action::stream_read;
  effects.writes_stream |= action == Action::stream_write;
  effects.reads_cascade |= action == Action::cascade_read;
  effects.writes_cascade |= action == Action::cascade_write;
  effects.writes_registers |= action == Action::bus_write;
}

Program::Program(const InstructionSet& set, std::span<const std::uint32_t> code, DataMemory memory)
    : set_(set), code_(code.begin(), code.end()), memory_(std::move(memory)), bundles_(code.size() * 2) {
  memory_.buffers = merged(std::move(memory_.buffers));
}

bool Program::append(const Encoding& encoding, std::uint64_t bits) {
  Operation operation{
      .action = encoding.action, .latency = encoding.latency, .bytes = encoding.bytes, .late = encoding.late};
  if (encoding.action == Action::store) operation.a.reg = operation.b.reg = reg::other;
  if (encoding.action == Action::acquire || encoding.action == Action::release) operation.c.constant = 1;
  const std::size_t size_before = operations_.size();
  for (const Operand& operand : encoding.operands) {
    std::span<const std::uint8_t> registers;
    if (operand.type == Operand::Type::fixed) registers = {&operand.index, 1};
    if (operand.type == Operand::Type::of_class) {
      const std::vector<Registers>& by_code = set_.classes[operand.index].by_code;
      if (const std::uint64_t code = code_of(operand, bits); code < by_code.size()) registers = by_code[code];
      if (registers.empty()) {
        operations_.resize(size_before);
        return false;
      }
    }
    const Input input = registers.empty() ? Input{.constant = constant_of(operand, bits)} : Input{.reg = registers[0]};
    switch (operand.key) {
      case 'd': operation.d = input.reg; break;
      case 'a': operation.a = input; break;
      case 'b':
      case 'p':
      case 't': operation.b = input; break;
      case 'c':
      case 'o': operation.c = input; break;
      case 'i':
        operations_.push_back({.action = Action::add_plain, .d = operation.b.reg, .a = operation.b, .b = input});
        break;
      default:
        for (const std::uint8_t number : registers) {
          operations_.push_back({.action = operand.key == '~' ? Action::blur : Action::forget,
                                 .d = number,
                                 .latency = static_cast<std::uint8_t>(operand.key == '~' ? 8 : operand.key - '0')});
        }
    }
  }
  if (operation.action != Action::other) operations_.push_back(operation);
  return true;
}

Bundle Program::decode(std::uint32_t pc) {
  Bundle& stored = bundles_[pc / 2];
  stored.decoded = true;
  BundleBits bits{};
  for (std::uint32_t half = pc / 2, n = 0; n < 8 && half < bundles_.size(); ++half, ++n) {
    bits[n / 4] |= std::uint64_t{(code_[half / 2] >> (half % 2 * 16)) & 0xFFFF} << (n % 4 * 16);
  }
  const auto layout = std::ranges::find_if(set_.layouts, [&](const Layout& one) {
    return (bits[0] & one.mask[0]) == one.value[0] && (bits[1] & one.mask[1]) == one.value[1];
  });
  if (layout == set_.layouts.end() || pc + layout->bytes > code_.size() * 4) return stored;
  Bundle bundle{.decoded = true, .bytes = layout->bytes, .first = static_cast<std::uint32_t>(operations_.size())};
  for (std::size_t slot = 0; slot < slot_names.size(); ++slot) {
    if (layout->slots[slot].width == 0) continue;
    const std::uint64_t own = slot_bits(bits, layout->slots[slot]);
    const Encoding* found = nullptr;
    for (const Encoding& encoding : set_.slots[slot]) {
      if ((own & encoding.mask) != encoding.value || !append(encoding, own)) continue;
      found = &encoding;
      break;
    }
    if (found == nullptr) return stored;
    bundle.only_scalar &= !found->name.starts_with('v');
  }
  bundle.count = static_cast<std::uint8_t>(operations_.size() - bundle.first);
  return stored = bundle;
}

const Callee& Program::callee_at(std::uint32_t start) {
  const auto known = callees_.find(start);
  return known != callees_.end() ? known->second : callees_.emplace(start, scan(start)).first->second;
}

/// A `switch` jumps through a table in data memory: several words in a row that are aligned addresses after the jump.
std::vector<std::uint32_t> Program::cases_after(std::uint32_t jump) {
  constexpr std::uint32_t target_alignment = 16;
  constexpr std::size_t fewest_cases = 3;
  std::vector<std::uint32_t> cases;
  std::size_t in_tables = 0;
  std::uint32_t next_offset = 0;
  const auto end_table = [&] {
    if (cases.size() - in_tables >= fewest_cases) in_tables = cases.size();
    cases.resize(in_tables);
  };
  for (const auto& [offset, word] : memory_.words) {
    const bool is_target = word > jump && word / 4 < code_.size() && word % target_alignment == 0;
    if (!is_target || offset != next_offset) end_table();
    if (is_target) cases.push_back(word);
    next_offset = offset + 4;
  }
  end_table();
  // Other functions' tables and addresses may lie next to it. Two returns with no case between them end this function.
  std::ranges::sort(cases);
  std::uint32_t pc = jump;
  for (std::size_t n = 0; n < cases.size(); pc = cases[n++]) {
    std::ptrdiff_t returns = 0;
    while (pc < cases[n]) {
      const Bundle bundle = bundle_at(pc);
      returns += std::ranges::count(operations(bundle), Action::leave, &Operation::action);
      pc += bundle.bytes != 0 ? bundle.bytes : target_alignment - pc % target_alignment;
    }
    if (returns < 2) continue;
    cases.resize(n);
    break;
  }
  return cases;
}

Callee Program::scan(std::uint32_t start) {
  Callee callee;
  std::vector<bool> seen(bundles_.size());
  std::vector<std::pair<std::uint32_t, std::uint8_t>> starts{{start, 0}};
  while (!starts.empty() && !callee.must_follow) {
    auto [pc, written] = starts.back();
    starts.pop_back();
    // Counts down through the delay slots of a jump that does not come back.
    for (int left = -1; left != 0; left -= left > 0 ? 1 : 0) {
      const Bundle bundle = bundle_at(pc);
      callee.effects.unseen_code |= bundle.bytes == 0;
      if (bundle.bytes == 0 || (left < 0 && seen[pc / 2])) break;
      if (left < 0) seen[pc / 2] = true;
      callee.only_scalar &= bundle.only_scalar;
      const std::uint8_t written_before = written;
      for (std::size_t n = 0; n < bundle.count; ++n) {
        const Operation operation = operations(bundle)[n];
        note_operation(operation, written_before, callee);
        written |= argument_bit(operation.d);
        const Action action = operation.action;
        if (action < Action::jump || action > Action::leave) continue;
        if (operation.b.is_constant()) starts.emplace_back(operation.b.constant, written);
        // A counted jump through a pointer closes a loop, whose start has been seen.
        if (!operation.b.is_constant() && (action == Action::jump || action == Action::call)) {
          const std::vector<std::uint32_t> cases =
              action == Action::jump ? cases_after(pc) : std::vector<std::uint32_t>{};
          for (const std::uint32_t target : cases) starts.emplace_back(target, written);
          callee.effects.unseen_code |= cases.empty();
        }
        if (left < 0 && (action == Action::jump || action == Action::leave)) left = delay_slots + 1;
      }
      pc += bundle.bytes;
    }
  }
  return callee;
}

}  // namespace aieutil::scalar
