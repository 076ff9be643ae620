#pragma once

#include <functional>
#include <optional>

#include "formats/user_files.hpp"
#include "measure/configure/ledger.hpp"
#include "model/capture.hpp"

namespace aieutil::capture {

/// The design that a device runs: from `file` if one is given, else from the device's own metadata, else just the
/// partition's shape. Nothing if no design is loaded.
[[nodiscard]] std::optional<Design> design_on(Device& device, const std::vector<SharedSource>& files = {});

struct DeviceRequest {
  Parts wanted;
  /// Read the trace only if that does not mean stopping it.
  bool leave_trace_running = false;
  /// Poll for this long. Without it the profile's window runs from `configure` to now.
  std::optional<Nanoseconds> window;
  Hints hints;
  /// Called under the store's lock once the device has been changed for good, before the parts that only watch it.
  std::function<void()> commit;
};

/// Takes the wanted readings. A part that is not configured, or that the device refuses, is noted as absent.
[[nodiscard]] Capture read_device(Device& device, LedgerStore& store, const DeviceRequest& request);

/// Adds the buffers of a simulated design's own trace, if there are any. Kernels are skipped, so the slots
/// for their vector instructions and memory stalls count as not traced.
void add_simulated_trace(std::vector<SharedSource> buffers, Capture& capture);

}  // namespace aieutil::capture
