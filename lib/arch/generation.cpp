#include "arch/generation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/lists.hpp"

namespace aieutil {
namespace {

constexpr bool two_columns_in_four(unsigned column) { return column % 4 >= 2; }
constexpr bool all_but_the_first(unsigned column) { return column != 0; }
constexpr bool every_column(unsigned /*column*/) { return true; }

constexpr auto families = std::to_array<Family>({
    {1, Generation::aie, Platform::versal, two_columns_in_four},
    {2, Generation::aie_ml, Platform::versal, two_columns_in_four},
    {3, Generation::aie_ml, Platform::ryzen_ai, all_but_the_first},
    {4, Generation::aie2p, Platform::ryzen_ai, every_column},
    {5, Generation::aie2ps, Platform::versal, every_column},
});
static_assert(std::ranges::all_of(all_generations, [](Generation generation) {
  return std::ranges::count(families, generation, &Family::generation) != 0;
}));

}  // namespace

const Family* find_family(std::uint64_t hw_gen) {
  // 6 to 9 are steppings of Strix.
  return find_by(families, hw_gen >= 6 && hw_gen <= 9 ? 4 : hw_gen, &Family::hw_gen);
}

const Family* find_family(Generation generation, Platform platform) {
  const auto* found = std::ranges::find_if(
      families, [&](const Family& family) { return family.generation == generation && family.platform == platform; });
  return found == families.end() ? nullptr : found;
}

std::string unsupported_family(std::uint64_t hw_gen) {
  std::string text = fmt::format("generation {} is not supported; those that are:", hw_gen);
  for (const Family& family : families) {
    text += fmt::format(" {} ({}),", family.hw_gen, traits_of(family.generation).title.value);
  }
  return text.substr(0, text.size() - 1);
}

}  // namespace aieutil
