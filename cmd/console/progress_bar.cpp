#include "console/progress_bar.hpp"

#include "base/error.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::cmd {
namespace {

/// Work that is done sooner needs no bar, and a serial line cannot take many more redraws.
constexpr Nanoseconds redraw_interval = milliseconds(200);

}  // namespace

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
