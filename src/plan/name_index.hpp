#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/ini/selector.hpp"

namespace aieutil::plan {

/// Whether a piece of a name will do where no whole name does. XRT allows that for some keys only.
enum class Pieces : std::uint8_t { refused, taken };

/// The graphs, kernels, buffers or ports of a design, by the names that selectors may call them.
class NameIndex {
 public:
  /// `noun` is what messages call one of them.
  explicit NameIndex(std::string_view noun) : noun_(noun) {}

  /// Any run of the dotted parts of `name` then finds `item`.
  void add(std::size_t item, std::string_view name);

  /// The admitted items that `wanted` names, each once and in order. If there are none it reports an error.
  /// `where` ends that error's first half: " in graph 'top'".
  [[nodiscard]] std::vector<std::size_t> find(const Phrase& wanted, Pieces pieces,
                                              const std::function<bool(std::size_t)>& admits, std::string_view where,
                                              Diagnostics& diagnostics);

 private:
  struct Name {
    std::size_t item = 0;
    /// Without blanks, and with a dot at each end so that whole parts can be searched for.
    std::string dotted;
    std::string lower;
  };

  [[nodiscard]] std::string advice(const Phrase& wanted, const std::function<bool(std::size_t)>& admits);

  std::string_view noun_;
  std::vector<Name> names_;
  std::size_t mistakes_ = 0;
};

}  // namespace aieutil::plan
