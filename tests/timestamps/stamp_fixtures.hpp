#pragma once

#include "formats/timestamps/read.hpp"
#include "render/reports/timestamps.hpp"
#include "render/writers/terminal_page.hpp"
#include "support/checks.hpp"
#include "support/packed_bytes.hpp"

namespace aieutil::testing {

inline timestamps::TimestampReport stamp_report(std::string bytes, const Context& context = {},
                                                const ReportOptions& options = {}) {
  return timestamps::analyse(timestamps::read_stamps(memory_source("input", std::move(bytes))), context, options);
}

inline std::string stamp_text(const timestamps::TimestampReport& report, bool verbose = false) {
  StringOutput output;
  TerminalPage page(output, {.verbose = verbose});
  print(report, page);
  return output.text();
}

/// "core id@cycle" for each record.
inline std::string records_of(const timestamps::TimestampReport& report) {
  std::string text;
  for (const auto& [core, stamp] : report.records) {
    text += fmt::format("{} {}@{};", report.cores[core].name.value_or("?"), stamp.id, stamp.cycle.value);
  }
  return text;
}

inline std::string findings_of(const timestamps::TimestampReport& report) {
  std::string text;
  for (const Finding& finding : report.findings)
    text += fmt::format("{}: {}\n", name_of(finding.kind), finding.message);
  return text;
}

inline std::string head_line(std::string_view core, unsigned mark = 0) {
  return fmt::format(
      "opType=Add, DumpHead: {}, CoreType=AIV, block dim=8, total_block_num=8, block_remain_len=1000, "
      "block_initial_space=1048576, rsv={}, magic=5aa5bccd\n",
      core, mark);
}

inline std::string stamp_line(std::uint32_t id, std::uint64_t cycle, std::string_view ending = ".\n") {
  return fmt::format("descId is {}, rsv is 0, timeStamp is {}, pcPtr is 4096{}", id, cycle, ending);
}

}  // namespace aieutil::testing
