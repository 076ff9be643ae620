#include "end_to_end/pipeline.hpp"

namespace aieutil::testing {
namespace {

TEST_CASE("-o writes JSON beside the text, and overwrites only with --force") {
  const PipelineShell shell;
  const std::string text = shell.ok("xbutil examine -r error -o r.json");
  CHECK(text == Containing{"Asynchronous Errors"});
  CHECK(text.ends_with("Successfully wrote the json file: r.json\n"));
  CHECK(shell.ok("jq -r '.devices[0].device_id' r.json") == "sim\n");

  shell.write("r.json", "mine");
  CHECK(shell.run("xbutil examine -r error -o r.json").status == 1);
  CHECK(shell.run("xbutil examine -r error trace -o r.json --force").status == 1);
  CHECK(read_file(shell.path_of("r.json")) == "mine");
  shell.ok("xbutil examine -r error -o r.json --force -f json-2020.2");
  CHECK(shell.ok("jq -c '.devices[0] | [.simulated, .asynchronous_errors]' r.json") == "[\"true\",\"\"]\n");
}

TEST_CASE("a closed pipe, a full disk and an unwritable file end cleanly") {
  const Shell shell;
  const Outcome closed = shell.run("{ aieutil list events -f json; echo $? >&2; } | head -c 1");
  CHECK(closed.err == "0\n");
  for (const char* command :
       {"aieutil list events > /dev/full", "aieutil list events -o /dev/full", "aieutil --version > /dev/full"}) {
    const Outcome full = shell.run(command);
    CHECK(full.status == 1);
    CHECK(full.err == Containing{"No space left on device"});
  }
  CHECK(shell.run("aieutil list events -o no/such/folder.json").err == Containing{"cannot write no/such/folder.json"});
  shell.write("old.json", "mine");
  CHECK(shell.run("ulimit -f 8; aieutil list events -o old.json --force").status == 1);
  CHECK(shell.ok("cat old.json; ls -A | grep -c tmp || true") == "mine0\n");
}

TEST_CASE("a file of no known kind is refused by name, with what it holds") {
  const Shell shell;
  shell.write("notes.txt", "Dear \x1b[31mreader\n");
  const Outcome outcome = shell.run("aieutil examine -i notes.txt");
  CHECK(outcome.status == 1);
  CHECK(outcome.err == Containing{"notes.txt:1: not a capture"});
  CHECK(outcome.err == Containing{"'Dear \\x1b[31mreader'"});
  CHECK(shell.run("aieutil examine -i missing.txt").err == Containing{"cannot open missing.txt"});
}

TEST_CASE("input past a limit is refused by name before it is read") {
  const Shell shell;
  shell.ok("truncate -s 17G huge");
  shell.write("deep.json", "{\"aie_metadata\":" + std::string(100'000, '['));
  const std::pair<const char*, const char*> refusals[] = {
      {"examine -i huge", "over the limit of 16 GiB"},
      {"examine -i /dev/zero", "limit of 1 MiB"},
      {"configure --dry-run --board vek280 --ini huge", "over the limit of 1 MiB"},
      {"configure --dry-run --design deep.json", "limit of 64 levels"},
      {"sim load huge", "over the limit of 4 MiB"}};
  for (const auto& [command, cause] : refusals) {
    const Outcome outcome = shell.run(fmt::format("aieutil {}", command));
    CHECK(outcome.status == 1);
    CHECK(outcome.err == Containing{cause});
  }
}

TEST_CASE("a name from a file stays text in every format") {
  const PipelineShell shell;
  shell.ok(
      R"(aieutil record -o c --ini job.ini && sed -i 's/"fir"/"=cmd(\\"\\u001b[2J,x"/g' c/capture.json c/profile.txt)");
  for (const std::string format : {"text", "json", "JSON-2020.2", "csv", "prometheus", "chrome", "vcd"}) {
    CAPTURE(format);
    const std::string out = shell.ok("aieutil examine -i c -r profile -f " + format);
    CHECK(out == Containing{"cmd"});
    CHECK(out.find('\x1b') == std::string::npos);
    if (format == "csv") CHECK(out == Containing{R"("'=cmd(""\x1b[2J,x")"});
  }
  CHECK(shell.pick("aieutil examine -i c", R"([.profile.tiles[] | select(.module == "core").name] | unique)") ==
        R"(["=cmd(\"\u001b[2J,x"])");
}

TEST_CASE("the version is the project's") {
  const std::string project = read_file(source_path("CMakeLists.txt"));
  const std::size_t at = project.find("aieutil VERSION ") + 16;
  CHECK(Shell().ok("aieutil --version") == "aieutil " + project.substr(at, project.find(' ', at) - at) + "\n");
}

}  // namespace
}  // namespace aieutil::testing
