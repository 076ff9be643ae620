#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace aieutil::testing {

/// A folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string path_of(std::string_view name) const;
  /// Creates any folders in `name`, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::string path_;
};

[[nodiscard]] std::string read_file(const std::string& path);

/// A path within the project's source.
[[nodiscard]] std::string source_path(std::string_view name);
/// A path within the build: "aieutil" is the program.
[[nodiscard]] std::string build_path(std::string_view name);
/// Whether this is a cross build, whose programs run under qemu.
[[nodiscard]] bool is_emulated();
/// Marks the running test as skipped. It must then return, or go on to the parts that it can do.
void skip_test(std::string reason);
/// The reasons given since the last call.
[[nodiscard]] std::vector<std::string> take_skip_reasons();
/// A path within $AIEUTIL_TEST_DATA, the files that belong to others. If it is absent, says that the test is skipped.
[[nodiscard]] std::optional<std::string> data_path(std::string_view name);
/// The same within $AIEUTIL_TEST_DESIGNS, where the compiled designs of others are unpacked.
[[nodiscard]] std::optional<std::string> designs_path(std::string_view name);

}  // namespace aieutil::testing
