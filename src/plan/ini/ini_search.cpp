#include "plan/ini/ini_search.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "base/text.hpp"

namespace aieutil::settings {
namespace {

bool path_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

/// With its final slash, and with links followed, as XRT sees it through /proc/self/exe.
std::optional<std::string> program_folder(const std::optional<std::string>& application) {
  std::array<char, PATH_MAX> resolved{};
  const std::string program = application ? program_path(*application) : "/proc/self/exe";
  if (realpath(program.c_str(), resolved.data()) == nullptr) return std::nullopt;
  const std::string path = resolved.data();
  return path.substr(0, path.rfind('/') + 1);
}

std::optional<std::string> ini_in(const std::string& folder) {
  for (const char* name : {"xrt.ini", "sdaccel.ini"}) {
    if (path_exists(folder + name)) return folder + name;
  }
  return std::nullopt;
}

}  // namespace

std::string program_path(const std::string& command) {
  const char* search_path = std::getenv("PATH");
  if (command.find('/') != std::string::npos || search_path == nullptr) return command;
  for (const std::string_view folder : split(search_path, ':')) {
    std::string path = fmt::format("{}/{}", folder.empty() ? "." : folder, command);
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return command;
}

std::optional<std::string> find_ini(const std::optional<std::string>& application, Diagnostics& diagnostics) {
  for (const char* variable : {"XRT_INI_PATH", "SDACCEL_INI_PATH"}) {
    const char* path = std::getenv(variable);
    if (path == nullptr || *path == '\0') continue;
    if (path_exists(path)) return path;
    diagnostics.warning({}, fmt::format("${} names {}, which does not exist", variable, quote(path)));
  }
  if (const std::optional<std::string> folder = program_folder(application)) {
    if (std::optional<std::string> beside = ini_in(*folder)) return beside;
  }
  return ini_in("");
}

}  // namespace aieutil::settings
