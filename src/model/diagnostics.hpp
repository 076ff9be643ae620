#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/enum_names.hpp"
#include "base/json_fwd.hpp"

namespace aieutil {

/// Where a setting was written. Line 0: it has no line, as with `--set` or a remark on a whole file.
struct Location {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  friend bool operator==(const Location&, const Location&) = default;
  static void fields(auto& self, auto& field) {
    field("file", self.file);
    field("line", self.line);
    field("column", self.column);
  }
};

enum class Severity : std::uint8_t { note, warning, error };
constexpr auto enum_names(Severity /*tag*/) { return std::to_array<std::string_view>({"note", "warning", "error"}); }

struct Diagnostic {
  Severity severity = Severity::error;
  Location at;
  std::string message;

  friend bool operator==(const Diagnostic&, const Diagnostic&) = default;
};

/// Collects the errors and warnings of every stage from xrt.ini to the registers, so that one run shows them all.
class Diagnostics {
 public:
  /// Past this many, diagnostics are counted but not kept.
  static constexpr std::size_t most_kept = 1000;

  void add(Diagnostic diagnostic);
  void note(Location at, std::string message) { add({Severity::note, std::move(at), std::move(message)}); }
  void warning(Location at, std::string message) { add({Severity::warning, std::move(at), std::move(message)}); }
  void error(Location at, std::string message) { add({Severity::error, std::move(at), std::move(message)}); }

  [[nodiscard]] bool has_errors() const { return has_errors_; }
  /// By line and column, each once; those without a line come last.
  [[nodiscard]] std::vector<Diagnostic> sorted() const;

 private:
  std::vector<Diagnostic> kept_;
  std::size_t dropped_ = 0;
  bool has_errors_ = false;
};

/// "xrt.ini:4:36: error: unknown metric set 'stals'; did you mean 'stalls'?", safe for a terminal.
[[nodiscard]] std::string to_string(const Diagnostic& diagnostic);
[[nodiscard]] Json diagnostics_json(const Diagnostics& diagnostics);

}  // namespace aieutil
