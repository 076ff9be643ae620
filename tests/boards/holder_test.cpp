// The real holder process, with memory files in place of dma-bufs.
#include "boards/holder.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "base/source.hpp"
#include "base/state_folder.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

using HolderAction = boards::HolderRequest::Action;

class HolderClient {
 public:
  explicit HolderClient(std::string socket) : socket_(std::move(socket)) {}

  boards::SystemResult ask(HolderAction action, std::uint64_t id, int descriptor = -1) {
    return boards::call_holder(
        socket_, {.action = action, .descriptor = descriptor, .buffer = {.id = id, .bytes = 10 * id}}, reply);
  }
  void keep(std::uint64_t id, std::string_view contents) {
    const FileDescriptor file(::memfd_create("buffer", MFD_CLOEXEC));
    write_all(file.get(), contents, "a memory file");
    REQUIRE(ask(HolderAction::keep, id, file.get()).error == 0);
  }
  std::string fetch(std::uint64_t id) {
    const boards::SystemResult lent = ask(HolderAction::fetch, id);
    REQUIRE(lent.error == 0);
    return file_source("buffer", FileDescriptor(static_cast<int>(lent.value)))->head(100);
  }

  boards::HolderReply reply;

 private:
  std::string socket_;
};

/// A pipe, whose reading end tells when every process has closed the other.
struct WatchedPipe {
  WatchedPipe() {
    std::array<int, 2> ends{};
    REQUIRE(::pipe(ends.data()) == 0);
    reading = FileDescriptor(ends[0]);
    writing = FileDescriptor(ends[1]);
  }
  [[nodiscard]] bool hangs_up(int within_ms) {
    writing = FileDescriptor{};
    pollfd watch{.fd = reading.get()};
    return ::poll(&watch, 1, within_ms) == 1;
  }

  FileDescriptor reading;
  FileDescriptor writing;
};

}  // namespace

TEST_CASE("the holder lends buffers to later commands, and goes with the last of them") {
  const ScratchFolder folder;
  std::string socket = folder.path_of("holder");
  SUBCASE("a short path") {}
  SUBCASE("a path too long for a socket's address") {
    socket = folder.write(std::string(150, 'd') + "/holder", "stale");
  }
  HolderClient client(socket);
  CHECK(client.ask(HolderAction::list, 0).error == ENOENT);
  client.keep(1, "first");
  client.keep(2, "second");
  CHECK(client.fetch(1) == "first");
  CHECK(client.ask(HolderAction::fetch, 3).error == ENOENT);
  CHECK(client.ask(HolderAction::drop, 1).error == 0);
  CHECK(client.fetch(2) == "second");
  REQUIRE(client.reply.count == 1);
  CHECK(client.reply.kept().front().bytes == 20);
  CHECK(client.ask(HolderAction::drop, 2).error == 0);
  CHECK_FALSE(std::filesystem::exists(socket));
}

TEST_CASE("the holder keeps what it is given, and no pipe or lock of the command that started it") {
  const ScratchFolder folder;
  const StateFolder state(folder.path(), StateScope::machine);
  HolderClient client(folder.path_of("holder"));
  WatchedPipe inherited;
  WatchedPipe given;
  {
    const FileDescriptor lock = state.lock("ledger");
    REQUIRE(client.ask(HolderAction::keep, 1, given.writing.get()).error == 0);
  }
  CHECK(inherited.hangs_up(0));
  CHECK_FALSE(given.hangs_up(0));
  CHECK(static_cast<bool>(state.lock("ledger")));
  CHECK(client.ask(HolderAction::drop, 1).error == 0);
  CHECK(given.hangs_up(5000));
}

TEST_CASE("another user cannot reach the holder") {
  const ScratchFolder folder;
  const std::string socket = folder.path_of("holder");
  HolderClient client(socket);
  client.keep(1, "secret");
  struct stat status {};
  REQUIRE(::stat(socket.c_str(), &status) == 0);
  CHECK((status.st_mode & 0777) == 0600);

  // Only root can play another user. The holder must refuse even when the file's mode does not.
  const auto error_for_nobody = [&] {
    const pid_t child = ::fork();
    if (child == 0) ::_exit(::setuid(65534) == 0 ? client.ask(HolderAction::drop, 1).error : 0);
    int outcome = 0;
    ::waitpid(child, &outcome, 0);
    return WEXITSTATUS(outcome);
  };
  if (::geteuid() == 0) {
    ::chmod(folder.path().c_str(), 0755);
    CHECK(error_for_nobody() == EACCES);
    ::chmod(socket.c_str(), 0666);
    CHECK(error_for_nobody() != 0);
  }
  CHECK(client.fetch(1) == "secret");
  CHECK(client.ask(HolderAction::drop, 1).error == 0);
}

}  // namespace aieutil::testing
