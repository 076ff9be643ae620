#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "support/checks.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {

/// A console with the bundled `pipeline` loaded, and the example xrt.ini as `job.ini`.
class PipelineShell : public Shell {
 public:
  PipelineShell() {
    ok(fmt::format("cp {} job.ini && aieutil sim load pipeline", shell_word(source_path("examples/xrt.ini"))));
  }

  /// What jq's `filter` makes of the first device in a command's JSON, on one line.
  [[nodiscard]] std::string pick(std::string_view command, std::string_view filter) const {
    return std::string(trim(ok(fmt::format("{} -f json > picked.json && jq -c {} picked.json", command,
                                           shell_word(fmt::format(".devices[0] | {}", filter))))));
  }
};

}  // namespace aieutil::testing
