#include "errors/report_of.hpp"

#include "boards/discovery.hpp"
#include "formats/errors/saved_log.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::testing {

errors::ErrorReport report_of_log(std::string text, std::string_view board, const ReportOptions& options) {
  Context context;
  if (!board.empty()) context.geometry = find_board(board)->geometry;
  return errors::analyse(errors::read_kernel_log(memory_source("dmesg.txt", std::move(text))), context, options);
}

errors::ErrorReport report_of_tree(const ScratchFolder& root, const ReportOptions& options) {
  const auto kernel = boards::sysroot_kernel(root.path());
  const auto devices = boards::discover(*kernel);
  REQUIRE_FALSE(devices.empty());
  return errors::analyse(devices.front()->error_log(), {.geometry = devices.front()->info().geometry}, options);
}

Lines summary_of(const errors::ErrorReport& report) {
  Lines lines;
  for (const errors::ErrorRow& row : report.rows) {
    lines.push_back(fmt::format("{} {} {}", row.record.tile ? to_string(*row.record.tile) : "-",
                                row.record.event_name.value_or("-"), errors::number_name(row.code)));
  }
  return lines;
}

std::string text_of(const errors::ErrorReport& report, TextStyle style) {
  StringOutput output;
  TerminalPage page(output, style);
  print(report, page);
  return output.text();
}

}  // namespace aieutil::testing
