// An xrt.ini, from its bytes to the rendered plan, and its first line as a `--set` word and a word to complete.
#include <cstdlib>

#include "base/json.hpp"
#include "plan/completion.hpp"
#include "render/plan/plan.hpp"
#include "render/writers/terminal_page.hpp"
#include "support/fuzzing.hpp"
#include "support/planning.hpp"

using namespace aieutil;

namespace {

void check_plan(const testing::Planned& planned, const Design& design) {
  if (!planned.failed && !planned.plan.profile && !planned.plan.trace) std::abort();
  const auto check_entries = [&](std::span<const PlanEntry> entries) {
    for (const PlanEntry& entry : entries) {
      if (!design.geometry.contains(entry.unit) || entry.events.empty()) std::abort();
    }
  };
  if (planned.plan.profile) check_entries(planned.plan.profile->entries);
  if (planned.plan.trace) check_entries(planned.plan.trace->entries);
  StringOutput text;
  TerminalPage page(text, {});
  print(planned.plan, design.geometry.generation, page);
  if (dump_json(plan_json(planned.plan, design.geometry.generation)).empty()) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Design sample = testing::sample_design();
  static const Design bare = bare_design(find_board("vck190")->geometry, {.first = ArrayColumn{1}, .width = 2});
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    const std::string ini = source->head(ini_limit);
    for (const Design* design : {&sample, &bare}) check_plan(testing::plan_ini(ini, *design), *design);
    const std::string word = ini.substr(0, ini.find('\n'));
    for (const std::string& longer : complete_setting(word, {}, &sample)) {
      if (!longer.starts_with(word)) std::abort();
    }
    check_plan(testing::plan_ini("", sample, {.overrides = {word}}), sample);
  });
}
