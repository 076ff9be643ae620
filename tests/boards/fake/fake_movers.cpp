// The trace movers in a Versal board's PL. They outlive the array, whose simulator moves their packets.
#include <algorithm>

#include "boards/fake/fake_zocl.hpp"
#include "driver/trace_mover.hpp"

namespace aieutil::testing {
namespace {

constexpr std::uint64_t first_mover_base = 0x202'8000'0000;
constexpr std::uint64_t mover_spacing = 0x10000;
constexpr std::uint32_t mover_bank = 3;
/// The compute units and the other debug IP have the apertures before those of the movers.
constexpr std::uint32_t first_mover_aperture = 5;

}  // namespace

class FakeVersal::Mover final : public FakeFile {
 public:
  Mover(FakeVersal& board, std::size_t index, TraceMover twin) : board_(board), index_(index), twin_(twin.base) {}

  [[nodiscard]] std::uint64_t base() const { return first_mover_base + mover_spacing * index_; }
  [[nodiscard]] std::shared_ptr<FakeBuffer> buffer() const {
    const auto found = board_.memory_.find(std::uint64_t{registers_[0x30 / 4]} << 32U | registers_[0x2C / 4]);
    return found == board_.memory_.end() ? nullptr : found->second.lock();
  }
  [[nodiscard]] bool is_active() const { return started_ && (fed_by_.expired() || (on_silicon(0x00) & 1U) != 0); }
  void start_for_another_program() { started_ = true, registers_[0x2C / 4] = 0x7000'0000; }

  std::uint32_t load(std::size_t offset) override {
    check_access();
    if (offset == 0x00) return is_active() ? 1 : 0;
    return offset == 0x38 || offset == 0x3C ? on_silicon(offset) : registers_.at(offset / 4);
  }
  void store(std::size_t offset, std::uint32_t value) override {
    check_access();
    const bool resets = offset == 0x1C;
    if (is_active() && !resets && offset != 0x00) complain("an active mover was given new settings");
    if (is_active() && resets && !buffer()) complain("a reset flushed a mover into freed memory");
    registers_.at(offset / 4) = value;
    if (offset == 0x00 && value == 1 && !is_active()) start();
    if (resets) started_ = false, on_silicon(offset, value);
  }

 private:
  void complain(const char* violation) const { board_.kernel.violations.emplace_back(violation); }
  void check_access() const {
    if (index_ >= board_.movers_.size() || board_.movers_[index_].get() != this)
      complain("a mover was touched after the PL had been loaded anew");
    if (board_.slots_[0].our_contexts == 0) complain("a mover was touched without a context to keep loads out");
  }

  void start() {
    const std::shared_ptr<FakeBuffer> target = buffer();
    const std::optional<std::uint64_t> address = board_.partition().address_on_silicon(target);
    if (!address) return complain("a mover was started on memory that only a process keeps");
    if (target->bank != mover_bank) complain("a mover was started on a bank that it cannot reach");
    if (registers_[0x14 / 4] != 0 || std::uint64_t{16} * registers_[0x10 / 4] > target->memory().size())
      complain("a mover would pass its buffer's end");
    started_ = true;
    fed_by_ = board_.array_slot()->partition;
    on_silicon(0x2C, static_cast<std::uint32_t>(*address));
    on_silicon(0x30, static_cast<std::uint32_t>(*address >> 32U));
    for (const std::size_t offset : {0x10U, 0x14U, 0x50U, 0x00U}) on_silicon(offset, registers_[offset / 4]);
  }

  /// Writes if there is a value, and reads.
  std::uint32_t on_silicon(std::size_t offset, std::optional<std::uint32_t> value = std::nullopt) const {
    const std::shared_ptr<FakePartition> partition = fed_by_.lock();
    if (!partition) return 0;
    const DeviceStep step(partition->silicon());
    const Offset place{static_cast<std::uint32_t>(offset)};
    if (value) {
      partition->silicon().movers()->write(twin_, place, *value);
      partition->publish_buffers();
    }
    return partition->silicon().movers()->read(twin_, place);
  }

  FakeVersal& board_;
  std::size_t index_;
  std::uint64_t twin_;
  std::array<std::uint32_t, 0x54 / 4> registers_{};
  bool started_ = false;
  std::weak_ptr<FakePartition> fed_by_;
};

std::string FakeVersal::debug_layout_of(sim::Simulator& design) {
  const std::vector<TraceMover> movers = design.movers()->list();
  std::string layout(8 + 144 * (2 + movers.size()), '\0');
  UserMemory at{reinterpret_cast<std::uintptr_t>(layout.data())};
  at.put<std::uint16_t>(0, static_cast<std::uint16_t>(2 + movers.size()));
  at.address += 8;
  const auto add = [&](std::uint8_t type, std::uint8_t properties, std::uint8_t major, std::uint64_t base) {
    at.put<std::uint8_t>(0, type);
    at.put<std::uint8_t>(2, properties);
    at.put<std::uint8_t>(3, major);
    at.put<std::uint8_t>(4, 1);
    at.put<std::uint64_t>(8, base);
    at.address += 144;
  };
  add(3, 1, 1, 0xA400'0000);   // A monitor.
  add(10, 6, 2, 0xA401'0000);  // The mover for the PL's own trace.
  for (std::size_t index = 0; index < movers.size(); ++index) {
    add(10, mover_bank << 3U | 2U << 1U | 1U, movers[index].major_version, first_mover_base + mover_spacing * index);
  }
  return layout;
}

void FakeVersal::program_logic(sim::Simulator* design) {
  movers_.clear();
  if (design == nullptr) return;
  for (const TraceMover& twin : design->movers()->list()) {
    movers_.push_back(std::make_shared<Mover>(*this, movers_.size(), twin));
  }
}

unsigned FakeVersal::active_movers() const {
  return static_cast<unsigned>(std::ranges::count_if(movers_, &Mover::is_active));
}

unsigned FakeVersal::movers_on_freed_memory() const {
  return static_cast<unsigned>(
      std::ranges::count_if(movers_, [](const auto& mover) { return mover->is_active() && !mover->buffer(); }));
}

unsigned FakeVersal::movers_on_unattached_memory() {
  return static_cast<unsigned>(std::ranges::count_if(movers_, [this](const auto& mover) {
    return mover->is_active() && !partition().address_on_silicon(mover->buffer());
  }));
}

void FakeVersal::start_foreign_mover() { movers_.at(0)->start_for_another_program(); }

SystemResult FakeVersal::Zocl::find_aperture(UserMemory argument) {
  if (argument.get<int>(12) != -1) board_.kernel.violations.emplace_back("a compute unit's aperture was asked for");
  for (std::size_t index = 0; index < board_.movers_.size(); ++index) {
    if (board_.movers_[index]->base() != argument.get<std::uint64_t>(0)) continue;
    argument.put(8, static_cast<std::uint32_t>(first_mover_aperture + index));
    return {};
  }
  if (board_.release_.zocl_minor >= 18) return failure(EINVAL);
  argument.put<int>(8, -EINVAL);
  return {};
}

SharedFile FakeVersal::Zocl::registers(std::uint32_t page) {
  if (page - first_mover_aperture < board_.movers_.size()) return board_.movers_[page - first_mover_aperture];
  board_.kernel.violations.emplace_back("registers other than a trace mover's were mapped");
  return nullptr;
}

}  // namespace aieutil::testing
