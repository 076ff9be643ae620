#include "support/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/output.hpp"
#include "base/source.hpp"
#include "base/state_folder.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

TEST_CASE("a file that was not committed leaves the old one and nothing else") {
  const ScratchFolder folder;
  const std::string path = folder.write("report.json", "old");
  AtomicFile(path).write(std::string(1 << 20, 'x'));
  CHECK(read_file(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("writing through a link replaces its target, not the link") {
  const ScratchFolder folder;
  std::filesystem::create_symlink(folder.write("target", "old"), folder.path_of("link"));
  write_file_atomically(folder.path_of("link"), "new");
  CHECK(read_file(folder.path_of("target")) == "new");
}

TEST_CASE("a file over its limit, a folder and an endless device are refused by name") {
  const ScratchFolder folder;
  const std::string path = folder.write("big.ini", std::string(2048, 'x'));
  CHECK(error_from([&] { static_cast<void>(open_source(path)->read_all(1024, "an ini")); }) ==
        Containing{"big.ini: 2 KiB is over the limit of 1 KiB for an ini"});
  CHECK(error_from([&] { static_cast<void>(open_source(folder.path())); }) == Containing{"is a folder"});
  CHECK(error_from([] { static_cast<void>(open_source("/dev/zero")); }) == Containing{"longer than the limit"});
}

TEST_CASE("a user's state is private, and a board's readable by all but writable by one") {
  const ScratchFolder folder;
  const auto permissions = [&](const char* name, StateScope scope) {
    const StateFolder state(folder.path_of(name), scope);
    state.replace("file", "text");
    CHECK(state.read("file") == "text");
    struct stat status {};
    ::stat(state.path_of("file").c_str(), &status);
    return status.st_mode & 0777;
  };
  CHECK(permissions("user", StateScope::user) == 0600);
  CHECK(permissions("machine", StateScope::machine) == 0644);
}

TEST_CASE("state that another user could have written is refused") {
  const ScratchFolder folder;
  const StateFolder state(folder.path_of("state"), StateScope::user);
  state.replace("file", "text");
  ::chmod(folder.path_of("state").c_str(), 0777);
  CHECK(error_from([&] { state.replace("file", "more"); }) == Containing{"any user could replace"});
  // Only root can give a file away.
  if (::chown(state.path_of("file").c_str(), 12345, 12345) != 0) return;
  CHECK(error_from([&] { static_cast<void>(state.read("file")); }) == Containing{"belongs to another user"});
}

}  // namespace
}  // namespace aieutil::testing
