#include "base/text.hpp"

#include "base/text_source.hpp"
#include "base/units.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

using namespace std::string_literals;

std::string lines_of(std::string bytes) {
  std::string joined;
  LineReader lines(memory_source("text", std::move(bytes)));
  while (const auto line = lines.next()) joined += fmt::format("{}:{}|", lines.line_number(), *line);
  return joined;
}

TEST_CASE("lines are the same however the file was saved") {
  for (const std::string& saved : {"ab\n\ncd"s, "ab\r\n\r\ncd\r\n"s, "ab\r\rcd\r"s,
                                   "\xEF\xBB\xBF"
                                   "ab\n\ncd\n"s,
                                   "\xFF\xFE"
                                   "a\0b\0\n\0\n\0c\0d\0"s,
                                   "\xFE\xFF\0a\0b\0\n\0\n\0c\0d"s}) {
    CHECK(lines_of(saved) == "1:ab|2:|3:cd|");
  }
}

TEST_CASE("UTF-16 is decoded across reads, and what is broken in it is marked") {
  std::string wide = "\xFF\xFE";
  for (int count = 0; count < 2047; ++count) wide += "\xE9\0"s;
  const std::string text = lines_of(wide + "\x3D\xD8\0\xDE"s);
  CHECK(text.starts_with("1:éé"));
  // Without iconv's modules, a character beyond U+FFFF cannot be decoded.
  CHECK((text.substr(2 + 2 * 2047) == "😀|" || text.substr(2 + 2 * 2047) == "\uFFFD\uFFFD|"));
  CHECK(lines_of("\xFF\xFEx\0\0\xDEy\0z"s) == "1:x\uFFFDy\uFFFD|");
}

TEST_CASE("UTF-16 without a byte order mark is named as the cause") {
  const auto refusal = [](const std::string& bytes) { refuse_unmarked_utf16(*memory_source("f", bytes)); };
  CHECK(error_from([&] { refusal("x\0y\0\n\0"s); }) == Containing{"without a byte order mark"});
  CHECK(error_from([&] { refusal("\0x\0y\0\n"s); }) == Containing{"iconv -f UTF-16BE"});
  CHECK_NOTHROW(refusal("x\0\0\0y\0\0\0"s));
}

TEST_CASE("an endless line comes in bounded pieces and loses nothing") {
  LineReader lines(memory_source("text", std::string(LineReader::longest_line * 5 / 2, 'x') + "\nend"));
  std::size_t pieces = 0;
  while (lines.next().value_or("end") != "end") ++pieces;
  CHECK(pieces == 3);
  CHECK(lines.line_number() == 2);
}

TEST_CASE("no text can steer a terminal") {
  CHECK(printable("a\x1b[2J\r\xc2\x9b\xff é") == "a\\x1b[2J\\x0d\\xc2\\x9b\\xff é");
}

TEST_CASE("a slip gets the nearest name, and a stranger the whole list") {
  const std::vector<std::string> names{"heat_map", "stalls", "execution"};
  CHECK(suggest("stlals", names) == "did you mean 'stalls'?");
  CHECK(suggest("exec", names) == "did you mean 'execution'?");
  CHECK(suggest("zzz", names) == "choose one of: heat_map, stalls, execution");
}

TEST_CASE("a number is taken whole or not at all") {
  CHECK(parse_unsigned("0x1F") == 31);
  for (const char* text : {"", "3x", "-1", " 1", "0x", "18446744073709551616"}) CHECK_FALSE(parse_unsigned(text));
  for (const char* text : {"nan", "inf", "1,5", "1e999"}) CHECK_FALSE(parse_real(text));
}

TEST_CASE("cycles become time without overflow") {
  CHECK(to_time(Cycles{1800}, Megahertz{1800}) == Nanoseconds{1000});
  CHECK(to_time(Cycles{1'250'000'000'000'000}, Megahertz{1250}) == Nanoseconds{1'000'000'000'000'000});
  CHECK(to_cycles(milliseconds(1), Megahertz{1250}) == Cycles{1'250'000});
  CHECK(format_count(1'234'567) == "1,234,567");
  CHECK(format_utc(Nanoseconds{1667916688683323200}) == "Tue Nov  8 14:11:28 2022 GMT");
}

}  // namespace
}  // namespace aieutil::testing
