#pragma once

#include <string>
#include <string_view>

#include "model/stamp_log.hpp"

namespace aieutil::timestamps {

/// Throws an `Error` that names `source` if either count is over its limit.
void check_limits(std::string_view source, std::size_t stamps, std::size_t buffers);

/// What every reader fills: it keeps the log within the limits, and a badly damaged input from flooding the report.
class LogBuilder {
 public:
  explicit LogBuilder(std::string source) : source_(std::move(source)) {}

  [[nodiscard]] const std::string& source() const { return source_; }
  /// Returns its position in the log.
  std::size_t add_buffer(StampBuffer buffer);
  [[nodiscard]] StampBuffer& buffer(std::size_t position) { return log_.buffers[position]; }
  void add_stamp(std::size_t buffer, const Stamp& stamp);
  void add_finding(FindingKind kind, std::string message);
  /// `place` follows the source's name: ":12", or " at byte 48".
  void add_damage(std::string_view place, std::string_view problem);
  void add_damage_at_byte(std::uint64_t offset, std::string_view problem);
  [[nodiscard]] StampLog finish();

 private:
  std::string source_;
  StampLog log_;
  std::size_t stamps_ = 0;
  std::uint64_t damaged_ = 0;
};

}  // namespace aieutil::timestamps
