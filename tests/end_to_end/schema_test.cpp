#include "end_to_end/pipeline.hpp"

namespace aieutil::testing {
namespace {

/// A console that keeps what commands print with `-f json`, and holds it against the installed schema.
class SchemaShell : public Shell {
 public:
  [[nodiscard]] bool can_validate() const {
    if (run("/usr/bin/python3 -c 'from jsonschema import Draft202012Validator'").status == 0) return true;
    skip_test("it needs python3-jsonschema 4");
    return false;
  }

  /// The command may fail, but it has to print a document.
  void keep(std::string_view command) {
    write(fmt::format("kept/{}", ++kept_), run(fmt::format("{} -f json", command)).out);
  }

  /// What is wrong with the documents kept since the last call.
  [[nodiscard]] std::string faults_against(std::string_view definition) const {
    return ok(fmt::format("{} {} {} kept/* && rm -r kept", shell_word(source_path("tests/end_to_end/validate-json")),
                          shell_word(source_path("schema/aieutil.schema.json")), definition));
  }

 private:
  int kept_ = 0;
};

TEST_CASE("every report is as the schema says") {
  SchemaShell shell;
  if (!shell.can_validate()) return;
  shell.keep("aieutil examine");
  shell.ok(fmt::format("cp {} job.ini", shell_word(source_path("examples/xrt.ini"))));
  for (const char* workload : {"deadlock", "faults", "timestamps", "npu2-cascade"}) {
    shell.ok(fmt::format("aieutil sim load {0} && aieutil record --ini job.ini -o {0}", workload));
    shell.keep(fmt::format("aieutil examine -r all -i {} --tile 0,0:14,4", workload));
  }
  shell.keep("aieutil examine -r all");
  shell.keep("aieutil examine -r error trace");
  shell.keep("aieutil examine -r trace bottleneck -i faults/trace-0.bin");
  shell.keep("aieutil examine -i " + shell_word(source_path("tests/stored/capture-1")));
  CHECK(shell.faults_against("examine") == "");

  shell.keep("aieutil diff faults timestamps");
  shell.keep("aieutil diff faults faults");
  CHECK(shell.faults_against("diff") == "");
  shell.keep("aieutil check " + shell_word(source_path("examples/scale.mlir")));
  CHECK(shell.faults_against("check") == "");
}

TEST_CASE("each outcome of configure, and each list, is as the schema says") {
  SchemaShell shell;
  if (!shell.can_validate()) return;
  shell.ok(fmt::format("cp {} xrt.ini && aieutil sim load pipeline", shell_word(source_path("examples/xrt.ini"))));
  for (const char* options :
       {"--dry-run --verbose", "", "--show", "--off", "--set profile.tile_based_aie_metrics=all:x"})
    shell.keep(fmt::format("aieutil configure {}", options));
  CHECK(shell.faults_against("configure") == "");

  for (const char* what : {"devices", "events", "metrics", "workloads"}) {
    shell.keep(fmt::format("aieutil list {} --board vek280", what));
    CHECK(shell.faults_against(fmt::format("list_{}", what)) == "");
  }
}

TEST_CASE("the schema finds a figure of the wrong type") {
  SchemaShell shell;
  if (!shell.can_validate()) return;
  shell.ok(
      fmt::format("mkdir kept && aieutil examine -r trace -f json -i {} | "
                  "jq '.devices[0].trace.streams[0].packets |= tostring' > kept/altered",
                  shell_word(source_path("tests/stored/capture-1"))));
  CHECK(shell.faults_against("examine") == Containing{"devices/0/trace/streams/0/packets"});
}

}  // namespace
}  // namespace aieutil::testing
