#pragma once

#include <vector>

#include "measure/staging/staging.hpp"
#include "model/snapshot.hpp"

namespace aieutil::diagnosis {

/// Tells a slow port from a stopped one. No status register changes while a port takes the words of a buffer one by
/// one, so this borrows a port selector for each port: the sticky bit of its PORT_RUNNING event then notes any word.
/// It needs no counter, which a profile may have used up.
class PortWatch {
 public:
  /// Leaves out a port whose tile has no free selector, and all of them if the device allows no writes.
  PortWatch(Device& device, const Design& design);
  PortWatch(const PortWatch&) = delete;
  PortWatch& operator=(const PortWatch&) = delete;
  /// Gives the selectors back as they were.
  ~PortWatch();

  /// Since this was made.
  [[nodiscard]] std::vector<status::PortActivity> read() const;

 private:
  struct Watched {
    TilePort port;
    RegisterField moved;
  };

  void set_up(const Design& design);

  Device& device_;
  Holdings holdings_;
  std::vector<Watched> watched_;
};

}  // namespace aieutil::diagnosis
