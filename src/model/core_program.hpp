#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace aieutil {

struct ProgramFunction {
  /// Demangled, without its parameters.
  std::string name;
  std::uint32_t start = 0;
  std::uint32_t size = 0;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("start", self.start);
    field("size", self.size);
  }
};

/// The source of the code from `start` up to the next such row or the function's end.
struct ProgramLine {
  std::uint32_t start = 0;
  /// Its place in `CoreProgram::files`.
  std::uint32_t file = 0;
  /// 0 for code that has none.
  std::uint32_t line = 0;
};

/// The name of a program counter.
struct CodePlace {
  std::string function;
  std::uint32_t offset = 0;
  /// Both or neither. The path is that of the machine that built the program.
  std::optional<std::string> file;
  std::optional<std::uint32_t> line;

  static void fields(auto& self, auto& field) {
    field("function", self.function);
    field("offset", self.offset);
    field("file", self.file);
    field("line", self.line);
  }
};

/// "scale+0x1c (scale.cc:42)".
[[nodiscard]] std::string to_string(const CodePlace& place);

/// Where a core stands, as its registers tell.
struct CorePosition {
  CodePlace place;
  /// For the Chess compiler's lock functions, which say nothing by themselves: where they will return to.
  std::optional<CodePlace> caller;

  static void fields(auto& self, auto& field) {
    CodePlace::fields(self.place, field);
    field("caller", self.caller);
  }
};

/// "llvm___aie2___acquire+0x10, called from core_0_2+0x90".
[[nodiscard]] std::string to_string(const CorePosition& position);

/// What a core's ELF file says of its code. A capture keeps the functions but not the lines.
struct CoreProgram {
  /// The file's name.
  std::string source;
  /// Its code was compared with what the design loads into the tile.
  bool is_proven = false;
  /// These two are in order of address, with one entry for an address.
  std::vector<ProgramFunction> functions;
  std::vector<ProgramLine> lines;
  std::vector<std::string> files;

  /// Null between functions.
  [[nodiscard]] const ProgramFunction* function_at(std::uint64_t address) const;
  [[nodiscard]] std::optional<CodePlace> place_of(std::uint64_t address) const;
  /// The same two for a PC that a trace has sampled or a stalled core shows. Such a PC is a few instructions ahead of
  /// the one meant, so one just past the end of a function, and in no other, still belongs to that function.
  [[nodiscard]] const ProgramFunction* function_of_sample(std::uint64_t pc) const;
  [[nodiscard]] std::optional<CodePlace> place_of_sample(std::uint64_t pc) const;
  [[nodiscard]] std::optional<CorePosition> position_of(std::optional<std::uint32_t> pc,
                                                        std::optional<std::uint32_t> link_register) const;

  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("is_proven", self.is_proven);
    field("functions", self.functions);
  }
};

/// How far a sampled PC may be ahead of its instruction: four bundles of 16 bytes.
constexpr std::uint32_t longest_pc_lead = 64;

}  // namespace aieutil
