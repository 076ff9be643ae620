// Where settings come from: the search for the file, the environment, `--set` and the switches.
#include <cstdlib>
#include <filesystem>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) { setenv(name, value.c_str(), 1); }
  ~ScopedVariable() { unsetenv(name_); }

 private:
  const char* name_;
};

class WorkingFolder : public ScratchFolder {
 public:
  WorkingFolder() { std::filesystem::current_path(path()); }
  ~WorkingFolder() { std::filesystem::current_path(before_); }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

const std::string both_parts =
    "[AIE_profile_settings]\ntile_based_aie_metrics={10,0}:stalls\n"
    "[AIE_trace_settings]\ntile_based_aie_tile_metrics={11,0}:execution\n[Debug]\n";

Planned with_set(std::vector<std::string> overrides, std::optional<Purpose> word = {}, const std::string& ini = "") {
  return plan_ini(ini, sample_design(), {.overrides = std::move(overrides), .purpose = word});
}

}  // namespace

TEST_CASE("the file is found in XRT's order") {
  const WorkingFolder here;
  Diagnostics diagnostics;
  const std::string program = here.write("bin/app", "");
  const auto found = [&] { return read_settings({.application = program}, diagnostics).file.value_or("none"); };
  CHECK(found() == "none");
  CHECK(!read_settings({}, diagnostics).found);
  for (const std::string name : {"sdaccel.ini", "xrt.ini", "bin/sdaccel.ini", "bin/xrt.ini"}) {
    here.write(name, "");
    CHECK(found().ends_with(name));
  }
  const ScopedVariable older("SDACCEL_INI_PATH", here.write("older.ini", ""));
  const ScopedVariable missing("XRT_INI_PATH", "absent.ini");
  CHECK(found().ends_with("older.ini"));
  CHECK(diagnostics.sorted().at(0).message == "$XRT_INI_PATH names 'absent.ini', which does not exist");
  here.write("absent.ini", "");
  CHECK(found() == "absent.ini");
  CHECK(read_settings({.ini = "xrt.ini"}, diagnostics).file == "xrt.ini");
  CHECK(error_from([&] { return read_settings({.ini = "nosuch.ini"}, diagnostics); }) == Containing{"nosuch.ini"});
}

TEST_CASE("the environment overrides the file, and --set overrides both") {
  const ScopedVariable on("Debug.aie_profile", "true");
  const ScopedVariable interval("AIE_profile_settings.interval_us", "7");
  const Planned planned = with_set({}, {}, both_parts + "aie_profile=false\n");
  CHECK(planned.plan.profile.value().interval == microseconds(7));
  CHECK(planned.said == Containing{"$Debug.aie_profile: note: the environment sets aie_profile to 'true'"});
  CHECK(with_set({"interval_us=9"}, {}, both_parts).plan.profile.value().interval == microseconds(9));
}

TEST_CASE("without a word the switches decide, and with one it does") {
  const Planned by_switch = with_set({}, {}, both_parts + "aie_trace=true\n");
  CHECK(summary(by_switch) == "(11,3) core execution third");
  CHECK(by_switch.said == Containing{"2:1: warning: the profile settings are not used, as aie_profile under [Debug]"});
  const Planned by_word = with_set({}, Purpose::profile, both_parts + "aie_trace=true\naie_profile=false\n");
  CHECK(summary(by_word) == "(10,3) core stalls first");
  CHECK(by_word.said == "xrt.ini:7:1: warning: XRT would do no profile, as aie_profile under [Debug] is not true\n");
}

TEST_CASE("--set replaces the file's value and turns its section on") {
  CHECK(summary(with_set({"tile_based_aie_metrics = {10,1}:events"}, {}, both_parts)) == "(10,4) core events second");
  CHECK(with_set({"tile_based_aie_metrics=ALL:Stalls"}).said == "");
  CHECK(!with_set({"aie_profile=false", "tile_based_aie_metrics=all:stalls"}).plan.profile);
  CHECK(with_set({"interval_us=1", "interval_us=2"}).said == Containing{"--set: error: interval_us is given twice"});
  CHECK(with_set({"tile_based_aie_metric=all:stalls"}).said == Containing{"did you mean 'tile_based_aie_metrics'?"});
  CHECK(with_set({"buffer_size=1M"}, Purpose::profile).said == Containing{"buffer_size is a trace setting"});
}

TEST_CASE("a key that both sections have takes the word, or a prefix") {
  const std::string setting = "tile_based_memory_tile_metrics=all:input_channels";
  CHECK(with_set({setting}, Purpose::trace).plan.trace.has_value());
  CHECK(with_set({"profile." + setting}).plan.profile.has_value());
  CHECK(with_set({"AIE_trace_settings." + setting}).plan.trace.has_value());
  CHECK_THROWS_AS(with_set({setting}), UsageError);
  CHECK_THROWS_AS(with_set({"stalls"}), UsageError);
  CHECK_THROWS_AS(with_set({"=stalls"}), UsageError);
}

TEST_CASE("nothing to measure is an error, unless the other part has something") {
  CHECK(plan_ini("").said ==
        "xrt.ini: error: nothing to measure: neither aie_profile nor aie_trace is true under [Debug]\n");
  CHECK(plan_section(Purpose::profile, "").said ==
        Containing{"2:1: error: nothing to measure: the profile has no selector"});
  CHECK(plan_section(Purpose::profile, "tile_based_aie_metrics=all:off").failed);
  const Planned half = with_set({"aie_trace=true", "tile_based_aie_metrics=all:stalls"});
  CHECK(!half.failed);
  CHECK(half.said == Containing{"warning: the trace has no selector"});
}

}  // namespace aieutil::testing
