// Stands in for libFuzzer: feeds a fuzz target each seed in a folder, whole and cut short at several points.
// Usage: replay_seeds TARGET FOLDER
#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <vector>

#include "fuzz/replay/targets.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const aieutil::testing::FuzzTarget target = aieutil::testing::fuzz_targets().at(argv[1]);
  constexpr std::size_t cuts = 16;
  unsigned seeds = 0;
  for (const auto& entry : std::filesystem::directory_iterator(argv[2])) {
    const std::string text = aieutil::testing::read_file(entry.path().string());
    for (std::size_t cut = 0; cut <= cuts; ++cut) {
      // A copy of exactly this length, so that a sanitizer sees any read past it.
      const std::vector<std::uint8_t> bytes(text.data(), text.data() + text.size() * cut / cuts);
      target(bytes.data(), bytes.size());
    }
    ++seeds;
  }
  fmt::print("{} seeds replayed\n", seeds);
  return seeds == 0 ? 1 : 0;
}
