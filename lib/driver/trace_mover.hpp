#pragma once

// TraceS2MM, the debug IP in the PL that writes one stream of trace packets to memory.

#include <cstdint>
#include <vector>

#include "arch/field.hpp"
#include "driver/device_facts.hpp"

namespace aieutil {

struct TraceMover {
  /// The physical address of its registers, which also names it.
  std::uint64_t base = 0;
  /// 8 or 16.
  std::uint8_t word_bytes = 8;
  std::uint8_t major_version = 0;
  bool may_circle = false;
  /// The memory that it can reach, as the kernel numbers it.
  std::uint16_t bank = 0;

  static void fields(auto& self, auto& field) {
    field("base", self.base);
    field("word_bytes", self.word_bytes);
    field("major_version", self.major_version);
    field("may_circle", self.may_circle);
    field("bank", self.bank);
  }
};

/// Numbers of 64 bits have their upper half in the next register.
struct MoverRegisters {
  /// Bit 0 starts the mover, and reads 1 while it is active.
  static constexpr Offset control{0x00};
  static constexpr Offset capacity{0x10};
  static constexpr Offset reset{0x1C};
  static constexpr Offset address{0x2C};
  static constexpr Offset written{0x38};
  static constexpr Offset circular{0x50};
  static constexpr unsigned burst_words = 32;
};

struct MoverBuffer {
  BufferId id;
  /// Physical.
  std::uint64_t address = 0;
};

/// A device's movers. All of this needs a `DeviceStep`.
class MoverAccess {
 public:
  virtual ~MoverAccess() = default;

  /// Those of the loaded design. Throws `Error` if that cannot be found out.
  [[nodiscard]] virtual std::vector<TraceMover> list() = 0;
  /// Like `Device::create_buffer`, in the mover's bank.
  [[nodiscard]] virtual MoverBuffer create_buffer(const TraceMover& mover, std::uint64_t bytes) = 0;
  [[nodiscard]] virtual std::uint32_t read(std::uint64_t base, Offset offset) = 0;
  virtual void write(std::uint64_t base, Offset offset, std::uint32_t value) = 0;
};

class MoverDriver {
 public:
  MoverDriver(MoverAccess& access, TraceMover mover) : access_(access), mover_(mover) {}

  [[nodiscard]] bool is_active() { return (access_.read(mover_.base, MoverRegisters::control) & 1U) != 0; }
  /// The buffer that it was last given, by anyone.
  [[nodiscard]] std::uint64_t address() { return read_long(MoverRegisters::address); }

  /// It must not be active. It ends where the buffer does, unless it is circular.
  void start(std::uint64_t address, std::uint64_t bytes, bool circular);
  /// The bytes since its start that are in memory for certain, in whole packets. Laps do not take the count back.
  [[nodiscard]] std::uint64_t arrived();
  /// The most that it can have written beyond `arrived`.
  [[nodiscard]] std::uint64_t most_in_flight() const { return 2U * MoverRegisters::burst_words * mover_.word_bytes; }
  /// Makes it write what it holds back and end, and gives the last `arrived`. Throws `Error` if it goes on.
  std::uint64_t stop();

 private:
  [[nodiscard]] bool writes_in_bursts() const { return mover_.major_version >= 2; }
  [[nodiscard]] std::uint64_t read_long(Offset low);
  void write_long(Offset low, std::uint64_t value);
  [[nodiscard]] std::uint64_t counted();

  MoverAccess& access_;
  TraceMover mover_;
};

}  // namespace aieutil
