#pragma once

// The holder's side of its socket, and the messages that both sides use. It runs after a fork without an exec, so it
// allocates nothing and takes no lock.

#include <cstddef>
#include <span>

#include "base/file_descriptor.hpp"
#include "boards/system_result.hpp"

namespace aieutil::boards {

/// One message, with a descriptor unless that is -1.
[[nodiscard]] SystemResult send_message(int socket, std::span<const std::byte> message, int descriptor);
/// One message of exactly this size, and the descriptor that came with it, if any. It waits a few seconds at most.
[[nodiscard]] SystemResult receive_message(int socket, std::span<std::byte> message, FileDescriptor& descriptor);
/// Whether the other end belongs to this user or to root.
[[nodiscard]] bool peer_is_trusted(int socket);

/// Starts a process, detached from this one, that serves `listener` until it holds no buffer or the file
/// `socket_file` is removed.
[[nodiscard]] SystemResult spawn_holder(int listener, int socket_file);

}  // namespace aieutil::boards
