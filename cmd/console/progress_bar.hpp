#pragma once

#include <cstdint>

#include "base/units.hpp"
#include "console/invocation.hpp"

namespace aieutil::cmd {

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
