#pragma once

#include <memory>
#include <optional>

#include "boards/driver_calls.hpp"

namespace aieutil::record {

/// One ioctl of an application, which the preloaded library holds up before and after. If this goes, it carries on.
class PausedCall {
 public:
  /// Nothing if the caller has not said what it is about to do.
  [[nodiscard]] static std::optional<PausedCall> from(FileDescriptor connection);

  [[nodiscard]] const boards::ApplicationCall& call() const { return call_; }
  /// Lets the call be made or, once it has been, return.
  void resume() const;
  /// Has a call that has failed made again.
  void repeat() const;
  /// The call's `errno` or 0, once it has been made; `EPIPE` if the caller has gone. It never blocks.
  [[nodiscard]] std::optional<int> outcome() const;

 private:
  class Line;
  PausedCall() = default;

  std::shared_ptr<const Line> line_;
  boards::ApplicationCall call_;
};

}  // namespace aieutil::record
