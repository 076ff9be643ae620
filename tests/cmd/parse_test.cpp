#include "base/text.hpp"
#include "line/arguments.hpp"
#include "line/values.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

cmd::Arguments parse(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  return cmd::parse_arguments(std::vector<std::string>(words.begin(), words.end()));
}

std::string refusal(std::string_view line) {
  return error_from([&] { static_cast<void>(cmd::report_options_from(parse(line))); });
}

TEST_CASE("xbutil's spellings and places of flags all mean the same") {
  for (const char* line : {"examine -d 0 -r error trace --force", "--force -d 0 examine -r error -r trace",
                           "-d0 -r error trace examine --force", "examine --device=0 --rep error trace --forc",
                           "examine --force -rerror --report=trace --dev 0"}) {
    CAPTURE(line);
    const cmd::Arguments arguments = parse(line);
    CHECK(arguments.command->name == "examine");
    CHECK(arguments.value("device") == "0");
    CHECK(join(arguments.all("report"), " ") == "error trace");
    CHECK(arguments.has("force"));
  }
  CHECK(parse("examine -d -r error").value("device").value_or("").empty());
  CHECK(parse("-d sim examine").value("device") == "sim");
}

TEST_CASE("values reach the command as they were typed") {
  CHECK(parse("configure --set a=[1,2];{3,4} profile").all("set") == std::vector<std::string>{"a=[1,2];{3,4}"});
  CHECK(parse("configure --set a=1 profile").operands == std::vector<std::string>{"profile"});
  CHECK(parse("examine -i - [a,b]").all("input") == std::vector<std::string>{"-", "[a,b]"});
  CHECK(parse("diff list sim").operands == std::vector<std::string>{"list", "sim"});
  CHECK(parse("record -o x -- ./app --help -o").program == std::vector<std::string>{"./app", "--help", "-o"});
  CHECK(cmd::cycles_from("10,000,000,000") == cmd::cycles_from("1e10"));
}

TEST_CASE("a mistake is named, with what was probably meant") {
  CHECK(refusal("exmaine -r error") == "unknown command 'exmaine'; did you mean 'examine'?");
  CHECK(refusal("sim lod x") == "unknown command 'lod'; did you mean 'load'?");
  CHECK(refusal("examine --reprot x") == "examine has no option '--reprot'; did you mean '--report'?");
  CHECK(refusal("examine --fo") == "'--fo' is ambiguous: it begins --format and --force");
  CHECK(refusal("list event") == "list does not know 'event'; did you mean 'events'?");
  CHECK(refusal("examine -f json -f csv") == "--format was given 2 times; give it once");
  CHECK(refusal("examine -o") == "--output needs FILE");
  CHECK(refusal("examine -o --force") == "--output needs FILE");
  CHECK(refusal("examine --force=no") == "--force takes no value");
  CHECK(refusal("examine -r error -r") == "--report needs REPORT");
  CHECK(refusal("examine -d  -r error") == Containing{"an argument is empty"});
  CHECK(refusal("examine --tile 5,3:4,3") == Containing{"lower column and row first"});
  CHECK(refusal("examine --cycles 1,5:9") == Containing{"whole numbers"});
  CHECK(refusal("record -o x ./app") == Containing{"goes after '--'"});
}

TEST_CASE("what belongs to AMD's xbutil is said not to be ours") {
  CHECK(refusal("validate -d 0") == "'validate' belongs to AMD's xbutil and is not a command of aieutil");
  CHECK(refusal("configure --pmode turbo") == "--pmode belongs to AMD's xbutil and is not an option of aieutil");
}

}  // namespace
}  // namespace aieutil::testing
