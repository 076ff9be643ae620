#pragma once

#include "end_to_end/pipeline.hpp"

namespace aieutil::testing {

/// A console in which `cases` is the folder of inputs on which a release was wrong.
class CaseShell : public PipelineShell {
 public:
  CaseShell() { ok(fmt::format("ln -s {} cases", shell_word(source_path("tests/cases")))); }

  void load(std::string_view workload) const { ok(fmt::format("aieutil sim load cases/{}.json", workload)); }
  /// Into the capture `c`.
  void record(std::string_view workload, std::string_view options = "") const {
    ok(fmt::format("aieutil sim load cases/{}.json && aieutil record -o c --force {}", workload, options));
  }
  [[nodiscard]] double number(std::string_view command, std::string_view filter) const {
    return parse_real(pick(command, filter)).value_or(-1);
  }
};

}  // namespace aieutil::testing
