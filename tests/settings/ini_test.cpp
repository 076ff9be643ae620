#include "base/text.hpp"
#include "plan/ini/xrt_reader.hpp"
#include "support/checks.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

const std::string plain_ini =
    "[Debug]\naie_profile = true\n[AIE_profile_settings]\ninterval_us = 500\ntile_based_aie_metrics = {10,0}:stalls\n";

std::string every(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char letter : text) result += letter == from ? to : std::string_view(&letter, 1);
  return result;
}

/// What is said about a spelling of `plain_ini`, once it is shown to mean the same.
std::string said_of_same(const std::string& ini) {
  const Planned planned = plan_ini(ini);
  CAPTURE(ini);
  CHECK(!planned.failed);
  CHECK(summary(planned) == "(10,3) core stalls first");
  CHECK(planned.plan.profile.value_or(ProfilePlan{}).interval == microseconds(500));
  return planned.said;
}

std::string said_with(std::string_view from, std::string_view to) {
  return said_of_same(replaced(plain_ini, from, to));
}

}  // namespace

TEST_CASE("what XRT reads as meant draws no remark") {
  CHECK(said_of_same(plain_ini) == "");
  CHECK(said_of_same(every(plain_ini, '\n', " \r\n\t")) == "");
  CHECK(said_of_same("# one\n; two\n//a = b\n[Debug]\n" + plain_ini) == "");
  CHECK(said_with("true", "1") == "");
  CHECK(said_with("500", "+0500") == "");
  CHECK(said_with("{10,0}:stalls", "\"{ 10, 0 } : stalls ;\"") == "");
  CHECK(said_with("[Debug]", "[ Debug ] a remark") == "");
}

TEST_CASE("keys and sections of other parts of XRT pass silently") {
  CHECK(said_with("[Debug]",
                  "[runtime]\nverbosity=5\n[AIE_dtrace_settings]\ntile_based_aie_metrics=x\n[ML_timeline_settings]\n"
                  "buffer_size=1M\n[Debug]\ntrace_buffer_size=32M\nprofile=true\naie_status=true\napp_debug=true") ==
        "");
}

TEST_CASE("what makes XRT drop the whole file is read as meant, with a warning") {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : plain_ini) utf16 += {letter, '\0'};
  const std::vector<std::pair<std::string, std::string>> spellings{
      {"\xEF\xBB\xBF" + plain_ini, "xrt.ini:1:1: warning: the file starts with a byte order mark"},
      {utf16, "xrt.ini:1:1: warning: the file is UTF-16"},
      {"//xrt.ini\n" + plain_ini, "xrt.ini:1:1: warning: '//' starts no comment"},
      {"My settings\n" + plain_ini, "xrt.ini:1:1: warning: expected KEY = VALUE"},
      {plain_ini + "[Debug]\nprofile=true\n", "xrt.ini:6:1: warning: the section 'Debug' is repeated"},
      {plain_ini + "interval_us=500\n", "xrt.ini:6:1: warning: the key 'interval_us' is repeated"},
      {replaced(plain_ini, "[Debug]", "[Debug"), "xrt.ini:1:1: warning: the ']' is missing"},
      {replaced(plain_ini, "interval_us =", "interval_us:"), "xrt.ini:4:1: warning: the line has no '='"},
      {replaced(plain_ini, "interval_us =", "interval_us :"), "xrt.ini:4:1: warning: the line has no '='"},
      {replaced(plain_ini, "{10,0}", "{11,0}:off;\n  {10,0}"), "xrt.ini:6:3: warning: a value cannot go on"}};
  for (const auto& spelling : spellings) {
    const std::string said = said_of_same(spelling.first);
    CHECK(said == Containing{spelling.second});
    CHECK(said == Containing{"XRT would ignore the whole file"});
    CHECK(settings::xrt_rejection(spelling.first).has_value());
  }
  CHECK(said_of_same(every(plain_ini, '\n', "\r")) == Containing{"carriage return"});
}

TEST_CASE("what makes XRT drop one setting is read as meant, with a warning") {
  for (const std::string word : {"True", "on", "YES"}) {
    CHECK(said_with("true", word) ==
          "xrt.ini:2:15: warning: XRT would not understand '" + word + "' and take its default; write true\n");
  }
  CHECK(said_with("true", "\"true\"") == Containing{"2:15: warning: XRT would take the quotes"});
  CHECK(said_with("{10,0}:stalls", "'{10,0}:stalls'") == Containing{"XRT would take the quotes"});
  CHECK(said_with("500", "0x1F4") == Containing{"write 500"});
  CHECK(said_with("500", "0.5 ms") == Containing{"write 500"});
  CHECK(said_with("[Debug]", "[debug]") == Containing{"1:2: warning: XRT would ignore [debug]"});
  CHECK(said_with("interval_us", "Interval_US") == Containing{"4:1: warning: XRT would ignore 'Interval_US'"});
  CHECK(said_with("stalls", "Stalls") == Containing{"5:33: warning: XRT would measure its default set"});
  CHECK(said_with("= 500",
                  "=\xC2\xA0"
                  "500") == Containing{"no-break space"});
  CHECK(said_of_same(to_upper(plain_ini)) == Containing{"minds case"});
}

TEST_CASE("a comment after a value is told from a further entry") {
  for (const std::string comment : {" # why", "#why", " // why", " ; why", "; see: the next line"}) {
    CHECK(said_with("true", "true" + comment) == Containing{"is taken as a comment"});
    CHECK(said_with("stalls", "stalls" + comment) == Containing{"is taken as a comment"});
  }
  CHECK(said_with("{10,0}:stalls", "{11,0}:off ; { 10 , 0 } : stalls") == "");
}

TEST_CASE("a key given twice with different values is an error") {
  CHECK(plan_ini(plain_ini + "Interval_us = 600\n").said ==
        Containing{"xrt.ini:6:1: error: interval_us is given twice: as '500' on line 4 and here as '600'"});
  CHECK(plan_ini(plain_ini + "[Debug]\naie_profile = false\n").failed);
  CHECK(!plan_ini(plain_ini + "[Debug]\naie_profile = on\n").failed);
}

TEST_CASE("an unknown or misplaced key or section is a warning that says what to do") {
  CHECK(said_of_same(plain_ini + "intervall_us = 1\n") ==
        "xrt.ini:6:1: warning: unknown key 'intervall_us' is ignored; did you mean 'interval_us'?\n");
  CHECK(said_of_same(plain_ini + "tile_based_aie_tile_metrics = all:functions\n") ==
        Containing{"it belongs under [AIE_trace_settings]"});
  CHECK(said_of_same("aie_trace = true\n" + plain_ini) == Containing{"it belongs under [Debug]"});
  CHECK(said_with("[Debug]", "[Debug]\naie_trase=true") == Containing{"did you mean 'aie_trace'?"});
  CHECK(said_of_same(plain_ini + "[AIE_trace_setting]\n") == Containing{"did you mean [AIE_trace_settings]?"});
}

TEST_CASE("a value that makes no sense is an error, never a default") {
  const auto said = [](const std::string& line) {
    return plan_section(Purpose::trace, line + "\ntile_based_aie_tile_metrics=all:functions").said;
  };
  for (const char* line : {"buffer_size = big", "buffer_size = 0", "buffer_size = 99999999999G", "start_time = 1.5",
                           "start_time = 5 days", "start_iteration = -1", "start_iteration = 4294967296",
                           "periodic_offload = 2", "reuse_buffer =", "max_timer_samples = 1e3"}) {
    CAPTURE(line);
    CHECK(said(line) == Containing{"error: expected "});
  }
  CHECK(said("start_type = iteratoin") ==
        "xrt.ini:4:14: error: unknown start_type 'iteratoin'; did you mean 'iteration'?\n");
  CHECK(said("all:functions") == Containing{"4:1: error: expected KEY = VALUE"});
}

TEST_CASE("old keys are read, and their new names shown [case 22]") {
  const Planned old = plan_ini(
      "[Debug]\naie_profile=true\naie_trace=true\naie_profile_interface_metrics=input_bandwidths:4\n"
      "aie_trace_metrics=all\naie_trace_buffer_offload_interval_ms=3\naie_trace_user_control=true\n"
      "[AIE_profile_settings]\ntile_based_mem_tile_metrics={11,1}:input_channels\n");
  CHECK(!old.failed);
  CHECK(summary(old).starts_with(
      "(10,0) interface input_throughputs in1 4; (11,2) memory_tile input_channels far 1; (10,3) core all_stalls"));
  CHECK(old.plan.trace->offload_interval == milliseconds(3));
  CHECK(old.plan.trace->start == TraceStart::kernel_event);
  CHECK(old.said ==
        Containing{"xrt.ini:9:1: warning: 'tile_based_mem_tile_metrics' is an old key; XRT 2023.1 and later "
                   "read 'tile_based_memory_tile_metrics' under [AIE_profile_settings]"});
  CHECK(old.said ==
        Containing{"XRT up to 2023.1 takes 'input_bandwidths'; XRT 2023.2 and later take 'input_throughputs'"});
  CHECK(old.said ==
        Containing{"'aie_trace_metrics' is an old key, read by XRT up to 2022.2; XRT 2022.2 and later read"});
  CHECK(old.said == Containing{"XRT 2023.2 takes 'all'; XRT 2024.1 and later take 'all_stalls'"});
  CHECK(said_with("[Debug]", "[Debug]\naie_profile_interval_us=9") == Containing{"because 'interval_us' is set too"});
}

TEST_CASE("a file that is no ini, or too large for one, is refused") {
  CHECK(error_from([] {
          return plan_ini(
              std::string("\x7F"
                          "ELF\2\1\1\0\0\0",
                          10));
        }) == Containing{"not text"});
  CHECK(error_from([] { return plan_ini(std::string(ini_limit + 1, '#')); }) == Containing{"an xrt.ini"});
  std::string list;
  for (std::size_t entry = 0; entry <= ini_entry_limit; ++entry) list += "all:stalls;";
  CHECK(plan_section(Purpose::profile, "tile_based_aie_metrics=" + list).said ==
        Containing{"a list may have 2048 entries"});
}

}  // namespace aieutil::testing
