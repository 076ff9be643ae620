#include <array>
#include <cstdlib>
#include <filesystem>

#include "base/lists.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "measure/record/application.hpp"
#include "plan/ini/ini_search.hpp"
#include "plan/ini/settings.hpp"

namespace aieutil::record {
namespace {

constexpr auto main_switches = std::to_array<std::string_view>({"aie_profile", "aie_trace"});

bool is_read_by_xrt(const std::string& ini, const std::string& command) {
  Diagnostics told_already;
  const std::optional<std::string> found = settings::find_ini(command, told_already);
  std::error_code unreadable;
  return found && std::filesystem::is_regular_file(ini, unreadable) &&
         std::filesystem::equivalent(ini, *found, unreadable);
}

/// Line for line, so that XRT makes the same of all the rest, faults included.
std::string with_switches_off(std::string_view text) {
  return join_each(split(text, '\n'), "\n", [](std::string_view line) {
    const std::size_t equals = line.find('=');
    const bool is_switch = equals != line.npos && contains(main_switches, trim(line.substr(0, equals)));
    return is_switch ? fmt::format("{}=false", line.substr(0, equals)) : std::string(line);
  });
}

}  // namespace

// XRT takes a variable before the file. But some shells drop a variable that has a dot in its name, and the newest XRT
// ignores $XRT_INI_PATH for root, so it takes both.
std::vector<std::string> switches_off_for_xrt(const std::optional<std::string>& ini, const std::string& command,
                                              const PrivateFolder& folder) {
  const bool is_shared = ini && is_read_by_xrt(*ini, command);
  std::vector<std::string> variables;
  for (const std::string_view key : main_switches) {
    const std::string name = fmt::format("Debug.{}", key);
    if (is_shared || std::getenv(name.c_str()) != nullptr) variables.push_back(name + "=false");
  }
  if (!is_shared) return variables;
  const std::string text = open_source(*ini)->read_all(ini_limit, "an xrt.ini");
  const std::string changed = with_switches_off(text);
  if (changed == text) return variables;
  write_file_atomically(folder.path_of("xrt.ini"), changed);
  variables.push_back("XRT_INI_PATH=" + folder.path_of("xrt.ini"));
  return variables;
}

}  // namespace aieutil::record
