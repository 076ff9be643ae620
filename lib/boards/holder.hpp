#pragma once

// A trace buffer can be read back only through its descriptor, and the kernel never hands that out again. So that
// `configure trace` can exit, a small process keeps the descriptors and lends them to later commands.

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "boards/system_result.hpp"

namespace aieutil::boards {

struct KeptBuffer {
  std::uint64_t id = 0;
  std::uint64_t bytes = 0;
  /// For the buffer of a trace mover: the mover's registers, and the buffer's physical address. Otherwise 0.
  std::uint64_t mover = 0;
  std::uint64_t address = 0;
};

struct HolderRequest {
  enum class Action : std::uint32_t { list, keep, fetch, drop };

  Action action = Action::list;
  /// For `keep`. The holder takes a copy.
  std::int32_t descriptor = -1;
  KeptBuffer buffer;
};

/// What the holder has once it has served the request.
struct HolderReply {
  static constexpr std::size_t capacity = 128;

  std::int32_t error = 0;
  std::uint32_t count = 0;
  std::array<KeptBuffer, capacity> buffers{};

  [[nodiscard]] std::span<const KeptBuffer> kept() const { return std::span(buffers).first(count); }
};

/// `keep` starts a holder at `socket` if there is none, and dropping the last buffer ends it. The value of a `fetch`
/// is a new descriptor. ENOENT means that there is no holder, or that it lacks the buffer.
///
/// Only the holder's own user and root are served, and only a holder of this user or of root is believed.
[[nodiscard]] SystemResult call_holder(const std::string& socket, const HolderRequest& request, HolderReply& reply);

}  // namespace aieutil::boards
