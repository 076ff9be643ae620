#include <fmt/core.h>

#include "base/text.hpp"
#include "line/arguments.hpp"
#include "reports/catalogue.hpp"

namespace aieutil::cmd {
namespace {

constexpr std::size_t help_term_width = 24;

void print_flags(const Command* command, Page& page) {
  page.blank();
  page.heading("Options");
  for (const Flag& flag : flags_of(command)) {
    const std::string letter = flag.letter == '\0' ? "   " : fmt::format("-{},", flag.letter);
    const std::string term =
        fmt::format("{} --{} {}{}", letter, flag.name, flag.value_name, flag.arity == Arity::many ? "..." : "");
    const std::string choices = flag.kind == ValueKind::format ? ": " + join(command->formats, ", ") : "";
    page.definition(term, help_term_width, std::string(flag.help) + choices);
  }
}

std::string operands_of(const Command& command) {
  std::string text;
  for (const Operand& operand : command.operands) {
    const std::string name = operand.choices.empty() ? std::string(operand.name) : join(operand.choices, "|");
    text += operand.required ? " " + name : " [" + name + "]";
    if (operand.repeats) text += "...";
  }
  return text;
}

void print_examples(const std::vector<std::string_view>& examples, Page& page) {
  page.blank();
  page.heading("Examples");
  for (const std::string_view example : examples) page.line(example);
}

void print_command_help(const Command& command, Page& page) {
  page.heading(fmt::format("Usage: aieutil {}{} [OPTION...]{}", command.name, operands_of(command),
                           command.runs_program ? " [-- COMMAND...]" : ""));
  page.paragraph(command.summary);
  print_flags(&command, page);
  if (command.name == "examine") {
    page.blank();
    page.heading("Reports");
    for (const examine::ReportInfo& report : examine::report_catalogue())
      page.definition(report.name, help_term_width, report.summary);
    page.definition("all", help_term_width, "Every report for which there is something to show");
  }
  print_examples(command.examples, page);
}

void print_overview(const std::string& group, Page& page) {
  page.heading(fmt::format("Usage: aieutil {}{}COMMAND [OPTION...]", group, group.empty() ? "" : " "));
  page.paragraph("Error, trace and profile reports for AMD AI Engine arrays, from a board, a simulator or files.");
  page.blank();
  page.heading("Commands");
  std::vector<std::string_view> examples;
  for (const Command& command : commands()) {
    if (!command.name.starts_with(group)) continue;
    page.definition(command.name, help_term_width, command.summary);
    examples.push_back(command.examples.front());
  }
  print_flags(nullptr, page);
  print_examples(examples, page);
  page.blank();
  page.heading("Exit status: 0 done, 1 failed, 2 wrong command line, 3 findings.");
  page.heading("More: 'aieutil COMMAND --help', aieutil(1) and xrt.ini(5).");
}

}  // namespace

void print_help(const Arguments& arguments, Page& page) {
  if (arguments.command != nullptr) return print_command_help(*arguments.command, page);
  print_overview(arguments.group, page);
}

}  // namespace aieutil::cmd
