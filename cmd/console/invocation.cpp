#include "console/invocation.hpp"

#include "base/error.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::cmd {
namespace {

void write_message(Output& err, const std::string& line) noexcept {
  try {
    err.write(line + '\n');
    err.flush();
  } catch (const Error&) {
  }
}

/// Work that is done sooner needs no bar, and a serial line cannot take many more redraws.
constexpr Nanoseconds redraw_interval = milliseconds(200);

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

ProgressBar::ProgressBar(const Invocation& invocation)
    : err_(invocation.environment.err),
      wanted_(invocation.environment.err_is_terminal && !invocation.arguments.has("batch")),
      next_draw_(host_monotonic_time() + redraw_interval) {}

void ProgressBar::update(std::uint64_t bytes_done, std::uint64_t bytes_in_all) {
  if (bytes_done >= bytes_in_all) return clear();
  if (!wanted_ || host_monotonic_time() < next_draw_) return;
  next_draw_ = host_monotonic_time() + redraw_interval;
  const double percent = 100.0 * static_cast<double>(bytes_done) / static_cast<double>(bytes_in_all);
  draw(fmt::format("[{}] {:3.0f}% of {}", text_bar(percent, 20, false), percent, format_bytes(bytes_in_all)));
}

void ProgressBar::clear() noexcept {
  if (drawn_width_ != 0) draw("");
}

void ProgressBar::draw(const std::string& text) noexcept {
  try {
    err_.write(fmt::format("\r{:<{}}\r", text, drawn_width_));
    err_.flush();
    drawn_width_ = text.size();
  } catch (const Error&) {
    wanted_ = false;
  }
}

}  // namespace aieutil::cmd
