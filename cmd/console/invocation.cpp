#include "console/invocation.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::cmd {
namespace {

void write_message(Output& err, const std::string& line) noexcept {
  try {
    err.write(line + '\n');
    err.flush();
  } catch (const Error&) {
  }
}

}  // namespace

TextStyle Invocation::text_style() const {
  TextStyle style = environment.screen;
  if (arguments.has("batch")) style.colour = style.unicode = false;
  style.verbose = arguments.has("verbose");
  return style;
}

void Invocation::tell(Severity severity, std::string_view message) const noexcept {
  write_message(environment.err, to_string(Diagnostic{.severity = severity, .message = std::string(message)}));
}

void Invocation::tell(const Diagnostics& diagnostics) const noexcept {
  for (const Diagnostic& diagnostic : diagnostics.sorted()) write_message(environment.err, to_string(diagnostic));
}

void Invocation::fail(std::string_view message) {
  status = exit_failed;
  tell(Severity::error, message);
}

}  // namespace aieutil::cmd
