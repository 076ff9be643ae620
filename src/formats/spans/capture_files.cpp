#include "formats/spans/capture_files.hpp"

#include <aieutil/host_trace/file_format.hpp>
#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::host_spans {
namespace {

constexpr std::string_view file_prefix = "host-";
constexpr std::string_view file_extension = ".spans";

}  // namespace

std::vector<Variable> tracing_variables(const std::string& folder) {
  // The command may change its directory.
  std::error_code error;
  const std::string absolute = std::filesystem::absolute(folder, error).string();
  if (error) throw system_error("cannot find " + folder, error.value());
  if (absolute.find("%p") != std::string::npos) {
    throw Error("{} has '%p' in its path, which host tracing takes for the process id; choose another",
                quote(absolute));
  }
  return {{.name = host_trace::file::path_variable,
           .value = fmt::format("{}/{}%p{}", absolute, file_prefix, file_extension)}};
}

std::vector<std::string> host_trace_files(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    std::string name = entry->path().filename().string();
    std::error_code ignored;
    if (name.starts_with(file_prefix) && name.find(file_extension) != std::string::npos &&
        entry->is_regular_file(ignored)) {
      names.push_back(std::move(name));
    }
  }
  if (error) throw system_error("cannot list " + folder, error.value());
  std::ranges::sort(names);
  return names;
}

}  // namespace aieutil::host_spans
