#include "measure/record/pausing.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "aieutil/handshake.h"
#include "base/error.hpp"
#include "preload/protocol.h"

namespace aieutil::record {

Handshake::Handshake(const PrivateFolder& folder) : listener_(folder.path_of("ready"), SOCK_STREAM) {}

std::string Handshake::variable() const { return AIEUTIL_HANDSHAKE_VARIABLE "=" + listener_.path(); }

bool Handshake::is_awaited() {
  if (!caller_) caller_ = listener_.accept();
  return static_cast<bool>(caller_);
}

void Handshake::answer(bool measuring) {
  const char reply = measuring ? 1 : 0;
  ::send(caller_.get(), &reply, 1, MSG_NOSIGNAL);
  caller_ = {};
}

/// The connection to the library, and through it the paused process's memory.
class PausedCall::Line final : public Source {
 public:
  explicit Line(FileDescriptor socket) : socket_(std::move(socket)) {}

  [[nodiscard]] std::string name() const override { return "the application's xclbin"; }
  [[nodiscard]] std::uint64_t size() const override { return UINT64_MAX; }
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    for (std::size_t done = 0; done < buffer.size(); done += AIEUTIL_PAUSE_LONGEST_READ) {
      const std::span<char> piece =
          buffer.subspan(done, std::min<std::size_t>(buffer.size() - done, AIEUTIL_PAUSE_LONGEST_READ));
      say({.kind = AIEUTIL_PAUSE_READ, .value = static_cast<std::uint32_t>(piece.size()), .address = offset + done});
      if (!hear(AIEUTIL_PAUSE_BYTES, piece))
        throw Error("cannot read the application's memory at {:#x}", offset + done);
    }
    return buffer.size();
  }

  void say(AieutilPauseMessage message) const { ::send(socket_.get(), &message, sizeof message, MSG_NOSIGNAL); }

  [[nodiscard]] bool has_word(int milliseconds) const {
    pollfd incoming{.fd = socket_.get(), .events = POLLIN};
    return ::poll(&incoming, 1, milliseconds) > 0;
  }

  /// Nothing unless the next message is of this kind and fills `bytes`.
  [[nodiscard]] std::optional<AieutilPauseMessage> hear(std::uint32_t kind, std::span<char> bytes = {}) const {
    // The library answers at once. Short turns leave out the time in which the whole job was stopped.
    constexpr int turn_ms = 100;
    for (int turns = 50; !has_word(turn_ms); --turns) {
      if (turns == 0) return std::nullopt;
    }
    AieutilPauseMessage message{};
    std::array parts{iovec{&message, sizeof message}, iovec{bytes.data(), bytes.size()}};
    msghdr packet{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    const ssize_t length = ::recvmsg(socket_.get(), &packet, MSG_DONTWAIT);
    const bool is_whole = length == static_cast<ssize_t>(sizeof message + bytes.size());
    return is_whole && message.kind == kind ? std::optional(message) : std::nullopt;
  }

 private:
  FileDescriptor socket_;
};

std::optional<PausedCall> PausedCall::from(FileDescriptor connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (!connection || ::getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return std::nullopt;
  PausedCall paused;
  paused.line_ = std::make_shared<const Line>(std::move(connection));
  const std::optional<AieutilPauseMessage> first = paused.line_->hear(AIEUTIL_PAUSE_BEFORE);
  if (!first) return std::nullopt;
  paused.call_ = {.pid = peer.pid, .argument = first->address, .memory = paused.line_};
  if (first->value != AIEUTIL_PAUSE_EXIT) paused.call_.number = static_cast<std::uint8_t>(first->value);
  return paused;
}

void PausedCall::resume() const { line_->say({.kind = AIEUTIL_PAUSE_GO}); }

void PausedCall::repeat() const { line_->say({.kind = AIEUTIL_PAUSE_AGAIN}); }

std::optional<int> PausedCall::outcome() const {
  if (!line_->has_word(0)) return std::nullopt;
  const std::optional<AieutilPauseMessage> after = line_->hear(AIEUTIL_PAUSE_AFTER);
  return after ? static_cast<int>(after->value) : EPIPE;
}

}  // namespace aieutil::record
