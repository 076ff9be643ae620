// A capture's folder, through every report. The input takes the place of the stored file that it begins most like.
#include <algorithm>
#include <filesystem>
#include <map>

#include "run.hpp"
#include "support/files.hpp"

using namespace aieutil;

namespace {

using Files = std::map<std::string, std::string>;

Files stored_files() {
  Files files;
  for (const auto& entry : std::filesystem::directory_iterator(testing::source_path("tests/stored/capture-1"))) {
    files[entry.path().filename().string()] = testing::read_file(entry.path().string());
  }
  return files;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Files files = stored_files();
  static const testing::ScratchFolder folder;
  const std::string input(data, data + size);
  const auto likeness = [&](const Files::value_type& file) {
    return std::ranges::mismatch(input, file.second).in1 - input.begin();
  };
  const auto replaced = std::ranges::max_element(files, {}, likeness);
  for (const auto& [name, bytes] : files) folder.write(name, name == replaced->first ? input : bytes);

  StringOutput output;
  const std::unique_ptr<boards::Kernel> kernel = boards::real_kernel();
  cmd::Environment environment{.kernel = *kernel, .out = output, .err = output};
  const auto formats = std::to_array<std::string>({"text", "json", "prometheus", "perfetto"});
  static_cast<void>(
      cmd::run({"examine", "-i", folder.path(), "-r", "all", "-f", formats.at(size % formats.size())}, environment));
  return 0;
}
