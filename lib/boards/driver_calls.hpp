#pragma once

// What an application's ioctls mean for a measurement. `record` pauses the application around them.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "boards/design_choice.hpp"

namespace aieutil::boards {

struct ApplicationCall {
  std::int64_t pid = 0;
  /// The ioctl's low byte, which is all that DRM looks at. Nothing for the end of the process.
  std::optional<std::uint8_t> number;
  /// The address of its argument.
  std::uint64_t argument = 0;
  /// The paused process's memory, by address. A read that fails throws `Error`.
  SharedSource memory;

  template <typename Value>
  [[nodiscard]] Value value_at(std::uint64_t address) const {
    Value value{};
    memory->read_at(address, {reinterpret_cast<char*>(&value), sizeof value});
    return value;
  }
};

/// Gives the section of an xclbin that has this kind, or null.
using SectionFinder = std::function<SharedSource(const SharedSource& xclbin, std::uint32_t kind)>;

/// It must be shown every call, one at a time, both before and after.
class DriverCalls {
 public:
  virtual ~DriverCalls() = default;

  /// How the driver's DRM name begins.
  [[nodiscard]] virtual std::string driver() const = 0;
  /// The calls that it must be shown.
  [[nodiscard]] virtual std::vector<std::uint8_t> numbers() const = 0;
  /// Whether it is unsafe to be on the array during a call that nobody paused.
  [[nodiscard]] virtual bool must_see_every_call() const = 0;

  /// Before the call: whether it may wipe or end the design that is being measured, if one is. In doubt, true.
  [[nodiscard]] virtual bool before(const ApplicationCall& call, const DesignChoice* measured) = 0;
  /// After it, with its `errno` or 0: the design that the application has thereby loaded or begun to use.
  [[nodiscard]] virtual std::optional<DesignChoice> after(const ApplicationCall& call, int error) = 0;
};

}  // namespace aieutil::boards
