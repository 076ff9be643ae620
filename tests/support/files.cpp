#include "support/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "base/error.hpp"
#include "base/output.hpp"
#include "base/source.hpp"

namespace aieutil::testing {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() : path_((fs::temp_directory_path() / "aieutil-test-XXXXXX").string()) {
  if (::mkdtemp(path_.data()) == nullptr) throw system_error("cannot create a scratch folder", errno);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::path_of(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  std::string path = path_of(name);
  fs::create_directories(fs::path(path).parent_path());
  write_file_atomically(path, bytes);
  return path;
}

std::string read_file(const std::string& path) { return open_source(path)->read_all(pipe_limit, "a test's file"); }

std::string source_path(std::string_view name) { return fmt::format("{}/{}", AIEUTIL_SOURCE_DIR, name); }

std::string build_path(std::string_view name) {
  const char* chosen = std::getenv("AIEUTIL_BUILD_DIR");
  // Test programs lie in the build's tests/.
  const fs::path build = chosen != nullptr ? chosen : fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  return (build / name).string();
}

bool is_emulated() { return build_path("aieutil").ends_with("/emulated/aieutil"); }

namespace {

std::vector<std::string> skip_reasons;

std::optional<std::string> path_within(const char* variable, std::string_view usual, std::string_view name) {
  const char* chosen = std::getenv(variable);
  const std::string path = fmt::format("{}/{}", chosen != nullptr ? chosen : source_path(usual), name);
  if (fs::exists(path)) return fs::canonical(path).string();
  skip_test(fmt::format("{} is absent (set {})", path, variable));
  return std::nullopt;
}

}  // namespace

void skip_test(std::string reason) {
  fmt::print("skipped: {}\n", reason);
  skip_reasons.push_back(std::move(reason));
}

std::vector<std::string> take_skip_reasons() { return std::exchange(skip_reasons, {}); }

std::optional<std::string> data_path(std::string_view name) {
  return path_within("AIEUTIL_TEST_DATA", "../shared/data", name);
}

std::optional<std::string> designs_path(std::string_view name) {
  return path_within("AIEUTIL_TEST_DESIGNS", "../designs", name);
}

}  // namespace aieutil::testing
