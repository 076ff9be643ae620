// The headers of other projects that most of our files use. Reading them takes longer than compiling a small file.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

// GCC would instantiate this header's parser anew in every unit, and most units build no JSON. So a file must not
// count on it, which `scripts/lint alone` checks.
#if defined(__clang__) && !defined(AIEUTIL_EACH_FILE_ALONE)
#include <nlohmann/json.hpp>
#endif
