#include "check/check.hpp"

#include "commands/commands.hpp"
#include "console/destination.hpp"
#include "formats/design/design_file.hpp"
#include "render/html/overview.hpp"
#include "render/reports/check.hpp"

namespace aieutil::cmd {

void run_check(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const std::optional<Geometry> board = hints_from(arguments).board;
  Destination destination(invocation);
  const Design design = read_design(design_files(arguments.operands), {}, board);
  const check::CheckReport report = check::check_design(design);
  if (report.verdict == check::Verdict::hangs) invocation.status = exit_findings;
  destination.deliver(section_of(report), [&](html::Overview& overview) {
    overview.sides.push_back({.array = diagnosis::view_design(design)});
    overview.sides.back().array->add_check(report);
    overview.basis = {{"Design", design.source},
                      {"Method", "Read from its files and played on a model; not run on a board"}};
  });
}

}  // namespace aieutil::cmd
