// The simulator's trace movers, as a host reaches them.
#include "sim/model/machine.hpp"
#include "sim/simulator/simulator.hpp"

namespace aieutil::sim {

class Simulator::Movers final : public MoverAccess {
 public:
  explicit Movers(Simulator& simulator) : simulator_(simulator) {}

  std::vector<TraceMover> list() override {
    std::vector<TraceMover> movers;
    for (const PlacedMover& placed : machine().image().movers) {
      movers.push_back({.base = first_base + aperture_bytes * movers.size(),
                        .word_bytes = Mover::word_bytes,
                        .major_version = placed.major_version,
                        .may_circle = true});
    }
    return movers;
  }
  MoverBuffer create_buffer(const TraceMover& /*mover*/, std::uint64_t bytes) override {
    const BufferId id = simulator_.create_buffer(bytes);
    return {.id = id, .address = machine().array().host_memory.address_of(id)};
  }
  std::uint32_t read(std::uint64_t base, Offset offset) override { return mover_at(base).read(offset); }
  void write(std::uint64_t base, Offset offset, std::uint32_t value) override {
    mover_at(base).write(offset, value);
    machine().transport().flush();
    ++simulator_.revision_;
  }

 private:
  static constexpr std::uint64_t first_base = 0x201'0000'0000;
  static constexpr std::uint64_t aperture_bytes = 0x10000;

  Machine& machine() { return *simulator_.machine_; }
  Mover& mover_at(std::uint64_t base) {
    simulator_.require_step();
    const std::uint64_t index = (base - first_base) / aperture_bytes;
    if (index >= machine().image().movers.size()) throw Error("the design has no trace mover at {:#x}", base);
    return machine().transport().mover(index);
  }

  Simulator& simulator_;
};

MoverAccess* Simulator::movers() {
  if (!movers_) movers_ = std::make_shared<Movers>(*this);
  return movers_.get();
}

}  // namespace aieutil::sim
