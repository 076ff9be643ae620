#pragma once

#include <string>
#include <vector>

#include "analysis/profile/report.hpp"
#include "formats/profile/xrt_csv.hpp"

namespace aieutil::profile {

/// XRT gives its two timing sets event numbers of their own.
enum class XrtCounterKind : std::uint8_t { event, transfer, latency };

/// What the numbers of a row stand for.
struct XrtCounter {
  XrtCounterKind kind = XrtCounterKind::event;
  /// Without counters. Rows that give equal units, directions, channels and peers belong to one entry.
  ProfileEntry entry;
  EventCount count;
  /// A byte count's request.
  std::optional<std::uint64_t> bytes;
  /// An event of its own zeroes it, so differences mean nothing.
  bool is_reset = false;
};

/// Turns XRT's rows, event numbers and payloads into tiles, events and ports.
class XrtMeaning {
 public:
  /// `has_timers` is false for the files of Ryzen AI, whose rows are absolute.
  XrtMeaning(const XrtCsvReader& reader, const Context& context, bool has_timers);

  [[nodiscard]] XrtCounter counter_of(const XrtRow& row);
  [[nodiscard]] Generation generation() const { return generation_; }
  /// What had to be assumed, because neither the file nor the command line says.
  [[nodiscard]] std::vector<std::string> assumptions() const;

 private:
  [[nodiscard]] std::uint8_t rows_below(Module module) const;
  [[nodiscard]] std::string port_name(Tile tile, SwitchPort port) const;
  void name_interface_port(std::uint64_t payload, XrtCounter& counter) const;
  void name_latency_end(std::uint64_t payload, ProfileEntry& entry) const;

  const XrtCsvReader& reader_;
  Generation generation_;
  bool rows_are_absolute_;
  /// Null unless it fits the file.
  const Design* design_ = nullptr;
  std::uint8_t memory_rows_ = 0;
  bool generation_assumed_;
  bool context_ignored_ = false;
  bool rows_assumed_ = false;
  bool has_core_tiles_ = false;
};

}  // namespace aieutil::profile
