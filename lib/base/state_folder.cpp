#include "base/state_folder.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "base/error.hpp"
#include "base/source.hpp"

namespace aieutil {
namespace {

constexpr std::string_view state_remedy = "set AIEUTIL_STATE_DIR to a folder of your own";

std::optional<std::string> environment_path(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

std::string default_state_path(StateScope scope) {
  if (auto chosen = environment_path("AIEUTIL_STATE_DIR")) return *chosen;
  if (scope == StateScope::machine) return "/run/aieutil";
  if (auto state_home = environment_path("XDG_STATE_HOME")) return *state_home + "/aieutil";
  if (auto home = environment_path("HOME")) return *home + "/.local/state/aieutil";
  if (const passwd* user = ::getpwuid(::geteuid())) return std::string(user->pw_dir) + "/.local/state/aieutil";
  throw Error("there is no home folder to keep state in; {}", state_remedy);
}

void require_trusted_owner(const struct stat& status, const std::string& path) {
  if (status.st_uid != ::geteuid() && status.st_uid != 0) {
    throw Error("{} belongs to another user (uid {}); {}", path, status.st_uid, state_remedy);
  }
}

}  // namespace

StateFolder::StateFolder(StateScope scope) : StateFolder(default_state_path(scope), scope) {}

std::string StateFolder::path_of(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

bool StateFolder::has(std::string_view name) const { return ::access(path_of(name).c_str(), F_OK) == 0; }

std::optional<std::string> StateFolder::read(std::string_view name) const {
  const std::string path = path_of(name);
  FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) throw system_error(fmt::format("cannot read {}", path), errno);
  require_trusted_owner(status, path);
  constexpr std::uint64_t limit = std::uint64_t{4} << 30;
  return file_source(path, std::move(file))->read_all(limit, "saved state");
}

void StateFolder::create() const {
  std::error_code ignored;  // A missing parent makes the next call fail, with the cause.
  std::filesystem::create_directories(std::filesystem::path(path_).parent_path(), ignored);
  const mode_t mode = scope_ == StateScope::user ? 0700 : 0755;
  if (::mkdir(path_.c_str(), mode) == 0) ::chmod(path_.c_str(), mode);
  const int creation_error = errno;
  struct stat status {};
  if (::stat(path_.c_str(), &status) != 0) {
    throw Error("{}; {}", system_error(fmt::format("cannot create {}", path_), creation_error).what(), state_remedy);
  }
  require_trusted_owner(status, path_);
  if ((status.st_mode & S_IWOTH) != 0 && (status.st_mode & S_ISVTX) == 0) {
    throw Error("any user could replace the state in {}; run 'chmod o-w' on it, or {}", path_, state_remedy);
  }
}

void StateFolder::replace(std::string_view name, std::string_view bytes) const {
  create();
  const std::string path = path_of(name);
  // One name for every attempt, so that killed commands leave no pile of files.
  const std::string temporary = path + ".new";
  ::unlink(temporary.c_str());
  const FileDescriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw system_error(fmt::format("cannot write {}", path), errno);
  if (scope_ == StateScope::machine) ::fchmod(file.get(), 0644);
  write_all(file.get(), bytes, path);
  if (::rename(temporary.c_str(), path.c_str()) != 0) throw system_error(fmt::format("cannot write {}", path), errno);
}

void StateFolder::remove(std::string_view name) const {
  const std::string path = path_of(name);
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw system_error(fmt::format("cannot remove {}", path), errno);
}

FileDescriptor StateFolder::lock(std::string_view name) const {
  create();
  const std::string path = path_of(name) + ".lock";
  // Private to its owner: anyone who could open it could hold it for ever.
  FileDescriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
  if (!file) throw Error("{}; {}", system_error(fmt::format("cannot lock {}", path), errno).what(), state_remedy);
  while (::flock(file.get(), LOCK_EX) != 0) {
    if (errno != EINTR) throw system_error(fmt::format("cannot lock {}", path), errno);
  }
  return file;
}

}  // namespace aieutil
