#include "array/core/assembler.hpp"

#include <algorithm>

#include "array/core/instruction_set.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::scalar {
namespace {

using Line = std::vector<std::string>;

std::vector<Line> lines_in(std::string text) {
  std::ranges::replace(text, ';', '\n');
  std::vector<Line> lines;
  for (const std::string_view line : split(text, '\n')) {
    Line words;
    for (const std::string_view word : split(line, ' ')) {
      if (!word.empty()) words.emplace_back(word);
    }
    if (!words.empty()) lines.push_back(words);
  }
  return lines;
}

/// Turns the short forms into operations.
class Expander {
 public:
  explicit Expander(const InstructionSet& set) : first_counter_(std::ranges::find(set.kept, true) - set.kept.begin()) {}

  std::string expand(std::string_view source) {
    std::string text;
    for (const Line& line : lines_in(std::string(source))) text += expanded(line) + "\n";
    return text + "done; nops 5\n" + kernels_;
  }

 private:
  std::string counter() const { return fmt::format("r{}", first_counter_ + std::ssize(loops_)); }

  std::string open_loop(const Line& line) {
    const std::string label = fmt::format("loop{}", ++labels_);
    std::string start;
    std::string end = fmt::format("j.imm t={}; nops 5", label);
    if (line[0] == "repeat") {
      start = line.at(1)[0] != '@' ? fmt::format("movxm.imm d={} a={};", counter(), line[1])
                                   : fmt::format("movxm.imm d=p6 a={}; lda.offset d={} p=p6 o=0; nops 6;",
                                                 0x70000 + std::stoll(line[1].substr(1), nullptr, 0), counter());
      end = fmt::format("add.imm d={0} a={0} b=-1; jnz a={0} t={1}; nops 5", counter(), label);
    }
    loops_.push_back(end);
    return start + label + ":";
  }

  void add_kernel(const Line& line) {
    const auto has = [&](std::string_view word) { return std::find(line.begin() + 2, line.end(), word) != line.end(); };
    kernels_ += fmt::format("{}:; {} vector; {} {} {} ret; nops 5\n", line.at(1), has("marks") ? "event a=0;" : "",
                            has("stream") ? "mov.ms;" : "", has("cascade") ? "vmov.mcd;" : "",
                            has("marks") ? "event a=1;" : "");
  }

  std::string expanded(const Line& line) {
    const std::string& word = line[0];
    if (word == "acquire" || word == "release") {
      return fmt::format("movxm.imm d=r2 a={}; {}.imm a={} b=r2", line.at(2), word.substr(0, 3), line[1]);
    }
    if (word == "call") return fmt::format("jl.imm t={}; nops 5", line.at(1));
    if (word == "mark") return "event a=" + line.at(1);
    if (word == "branch_on_data") return fmt::format("clb; jz a=r0 t=on{0}; nops 5; on{0}:", ++labels_);
    if (word == "repeat" || word == "forever") return open_loop(line);
    if (word == "kernel") return add_kernel(line), "";
    if (word != "end") return join(line, " ");
    std::string end = loops_.at(loops_.size() - 1);
    loops_.pop_back();
    return end;
  }

  std::ptrdiff_t first_counter_;
  std::vector<std::string> loops_;
  std::string kernels_;
  int labels_ = 0;
};

class Encoder {
 public:
  explicit Encoder(const InstructionSet& set) : set_(set) {}

  CoreCode encode(const std::vector<Line>& lines) {
    // The first pass finds the labels.
    for (int pass = 0; pass < 2; ++pass) {
      labels_known_ = pass == 1;
      bytes_.clear();
      for (const Line& line : lines) add(line);
    }
    code_.words.resize((bytes_.size() + 3) / 4);
    for (std::size_t n = 0; n < bytes_.size(); ++n) code_.words[n / 4] |= std::uint32_t{bytes_[n]} << (n % 4 * 8);
    return code_;
  }

 private:
  void add(const Line& line) {
    if (line[0].ends_with(':')) {
      code_.labels[line[0].substr(0, line[0].size() - 1)] = static_cast<std::uint32_t>(bytes_.size());
      return;
    }
    if (line[0] == "nops") {
      for (int n = std::stoi(line.at(1)); n > 0; --n) emit(set_.layouts[0].value[0], set_.layouts[0].bytes);
      return;
    }
    // From the last slot, where "vector" is plain arithmetic.
    for (std::size_t slot = set_.slots.size(); slot-- > 0;) {
      const auto encoding = std::ranges::find(set_.slots[slot], line[0], &Encoding::name);
      if (encoding == set_.slots[slot].end()) continue;
      const auto layout = std::ranges::find_if(set_.layouts, [slot](const Layout& one) {
        return one.slots[slot].width != 0 && std::ranges::count(one.slots, 0, &BitField::width) == 6;
      });
      std::uint64_t bits = encoding->mask == 0 ? 0x100 : encoding->value;
      for (std::size_t n = 1; n < line.size(); ++n) bits |= operand_bits(*encoding, line[n]);
      return emit(layout->value[0] | bits << layout->slots[slot].position, layout->bytes);
    }
    throw Error("no operation is called {}", line[0]);
  }

  std::uint64_t operand_bits(const Encoding& encoding, const std::string& given) const {
    const auto operand = std::ranges::find(encoding.operands, given[0], &Operand::key);
    if (operand == encoding.operands.end()) throw Error("{} does not take {}", encoding.name, given);
    const std::string text = given.substr(2);
    std::int64_t code = 0;
    if (operand->type == Operand::Type::of_class) {
      const std::vector<Registers>& by_code = set_.classes[operand->index].by_code;
      code = std::ranges::find(by_code, Registers{register_named(text).value()}) - by_code.begin();
      if (code == std::ssize(by_code)) throw Error("{} does not take {}", encoding.name, given);
    } else if (text[0] <= '9') {
      code = std::stoll(text, nullptr, 0) / operand->scale;
    } else if (labels_known_) {
      code = code_.labels.at(text);
    }
    const auto placed = [](std::int64_t part, BitField field) {
      return (static_cast<std::uint64_t>(part) & ((std::uint64_t{1} << field.width) - 1)) << field.position;
    };
    return placed(code, operand->low) | placed(code >> operand->low.width, operand->high);
  }

  void emit(std::uint64_t bits, unsigned bytes) {
    for (unsigned n = 0; n < bytes; ++n) bytes_.push_back(static_cast<std::uint8_t>(bits >> (8 * n)));
  }

  const InstructionSet& set_;
  CoreCode code_;
  std::vector<std::uint8_t> bytes_;
  bool labels_known_ = false;
};

}  // namespace

CoreCode assemble(Generation generation, std::string_view text) {
  const InstructionSet& set = *instruction_set(generation);
  return Encoder(set).encode(lines_in(Expander(set).expand(text)));
}

}  // namespace aieutil::scalar
