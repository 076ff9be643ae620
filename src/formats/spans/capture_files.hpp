#pragma once

#include <string>
#include <vector>

namespace aieutil::host_spans {

struct Variable {
  std::string name;
  std::string value;
};

/// What to set for a command, so that each of its processes that links the library writes its own files in `folder`.
[[nodiscard]] std::vector<Variable> tracing_variables(const std::string& folder);

/// The names, without the folder, of the files that they wrote there, sorted.
[[nodiscard]] std::vector<std::string> host_trace_files(const std::string& folder);

}  // namespace aieutil::host_spans
