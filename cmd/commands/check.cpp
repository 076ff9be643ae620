#include "check/check.hpp"

#include "commands/commands.hpp"
#include "console/destination.hpp"
#include "formats/design/design_file.hpp"
#include "render/reports/check.hpp"

namespace aieutil::cmd {

void run_check(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const std::optional<Geometry> board = hints_from(arguments).board;
  Destination destination(invocation);
  const check::CheckReport report = check::check_design(read_design(design_files(arguments.operands), {}, board));
  if (report.verdict == check::Verdict::hangs) invocation.status = exit_findings;
  destination.deliver(section_of(report));
}

}  // namespace aieutil::cmd
