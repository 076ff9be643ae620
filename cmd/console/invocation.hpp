#pragma once

#include <cstdint>
#include <string_view>

#include "base/units.hpp"
#include "line/arguments.hpp"
#include "model/diagnostics.hpp"
#include "run.hpp"

namespace aieutil::cmd {

constexpr int exit_done = 0;
constexpr int exit_failed = 1;
constexpr int exit_usage = 2;
constexpr int exit_findings = 3;

/// One command being carried out.
struct Invocation {
  Environment& environment;
  Arguments arguments;
  /// Set before the output is written, so that it holds even if the reader leaves early.
  int status = exit_done;

  [[nodiscard]] TextStyle text_style() const;
  /// One line on standard error. It never throws: there would be nowhere left to say so.
  void tell(Severity severity, std::string_view message) const noexcept;
  void tell(const Diagnostics& diagnostics) const noexcept;
  /// An error that does not end the command at once.
  void fail(std::string_view message);
};

/// Shows long work on standard error, if that is a terminal, and wipes itself away afterwards.
class ProgressBar {
 public:
  explicit ProgressBar(const Invocation& invocation);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  [[nodiscard]] auto as_callback() {
    return [this](std::uint64_t bytes_done, std::uint64_t bytes_in_all) { update(bytes_done, bytes_in_all); };
  }
  void clear() noexcept;

 private:
  void update(std::uint64_t bytes_done, std::uint64_t bytes_in_all);
  void draw(const std::string& text) noexcept;

  Output& err_;
  bool wanted_;
  Nanoseconds next_draw_;
  std::size_t drawn_width_ = 0;
};

}  // namespace aieutil::cmd
