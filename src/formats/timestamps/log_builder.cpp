#include "formats/timestamps/log_builder.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::timestamps {
namespace {

constexpr std::uint64_t most_damage_named = 5;

}  // namespace

void check_limits(std::string_view source, std::size_t stamps, std::size_t buffers) {
  if (stamps <= most_stamps && buffers <= most_buffers) return;
  throw Error("{}: more than the limit of {}; read one launch at a time", source,
              stamps > most_stamps ? count_of(most_stamps, "timestamp") : count_of(most_buffers, "timestamp buffer"));
}

std::size_t LogBuilder::add_buffer(StampBuffer buffer) {
  stamps_ += buffer.stamps.size();
  log_.buffers.push_back(std::move(buffer));
  check_limits(source_, stamps_, log_.buffers.size());
  return log_.buffers.size() - 1;
}

void LogBuilder::add_stamp(std::size_t buffer, const Stamp& stamp) {
  check_limits(source_, ++stamps_, log_.buffers.size());
  log_.buffers[buffer].stamps.push_back(stamp);
}

void LogBuilder::add_finding(FindingKind kind, std::string message) {
  log_.findings.push_back({.kind = kind, .message = std::move(message)});
}

void LogBuilder::add_damage(std::string_view place, std::string_view problem) {
  if (++damaged_ <= most_damage_named)
    add_finding(FindingKind::damaged, fmt::format("{}{}: {}", source_, place, problem));
}

void LogBuilder::add_damage_at_byte(std::uint64_t offset, std::string_view problem) {
  add_damage(fmt::format(" at byte {}", offset), problem);
}

StampLog LogBuilder::finish() {
  if (damaged_ > most_damage_named) {
    add_finding(FindingKind::damaged,
                fmt::format("{} is damaged in {}", source_, count_of(damaged_ - most_damage_named, "more place")));
  }
  return std::move(log_);
}

}  // namespace aieutil::timestamps
