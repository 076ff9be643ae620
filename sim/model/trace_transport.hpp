#pragma once

#include <optional>
#include <vector>

#include "sim/model/dataflow.hpp"
#include "sim/model/mover.hpp"

namespace aieutil::sim {

/// Carries trace packets along the switches' routes into the buffers of interface DMA channels and of movers.
///
/// Each of those takes one word a cycle and serves the units that wait for it in turn. Packets that have no route to
/// one stay in their unit. None of this touches the workload.
class TraceTransport {
 public:
  TraceTransport(TileArray& array, EventNetwork& network, Dataflow& dataflow);

  [[nodiscard]] CycleNumber next_cycle() const { return agenda_.earliest(); }
  /// Runs the cycle after `TileArray::now`.
  void run_cycle();
  /// Takes note of the units that have come to hold a packet.
  void collect();
  /// Delivers all that can be delivered, in no time.
  void flush();
  /// In the image's order. Call `flush` after writing to one.
  [[nodiscard]] Mover& mover(std::size_t index) { return movers_.at(index); }

  /// Call it when a route, a port selector or a packet id changes.
  void forget_routes() { routes_known_ = false; }
  /// Call it after any register was written, before the next cycle.
  void rewire();

  /// After its fields were read; throws if they make no sense.
  void restored() const;
  static void saved(auto& self, auto& archive) {
    for (auto& outlet : self.outlets_) archive(outlet);
    for (auto& mover : self.movers_) archive(mover);
  }

 private:
  struct Route {
    std::size_t outlet = 0;
    std::uint32_t header = 0;
    PortTaps first_port;
    PortTaps all_ports;
  };

  struct Outlet {
    StreamEnd* channel = nullptr;
    Mover* mover = nullptr;
    /// In order of index.
    std::vector<UnitIndex> waiting;
    /// The unit served last, and the cycle after its packet while that is under way.
    UnitIndex last_served;
    std::optional<CycleNumber> busy_until;
    /// The end of a packet that its transfer had no room for.
    std::vector<std::uint32_t> rest;

    [[nodiscard]] bool is_open() const {
      return mover != nullptr ? mover->is_open() : channel != nullptr && channel->is_open();
    }
    static void saved(auto& self, auto& archive) { archive(self.last_served, self.busy_until, self.rest); }
  };

  [[nodiscard]] const Route& route_of(UnitIndex unit);
  [[nodiscard]] Route find_route(Unit unit);
  void enlist(UnitIndex unit);
  void refresh_routes();
  [[nodiscard]] bool send_packet(Outlet& outlet);
  [[nodiscard]] CycleNumber serve(Outlet& outlet);

  TileArray& array_;
  EventNetwork& network_;
  Dataflow& dataflow_;
  std::vector<Mover> movers_;
  /// Two to a column, then one for each mover. The last collects the units that reach no other.
  std::vector<Outlet> outlets_;
  Agenda agenda_;
  std::vector<std::optional<Route>> routes_;
  bool routes_known_ = false;
};

}  // namespace aieutil::sim
