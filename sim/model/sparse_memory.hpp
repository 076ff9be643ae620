#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <type_traits>

namespace aieutil::sim {

/// Zeroed memory that costs nothing until it is written.
class SparseMemory {
 public:
  void read(std::uint64_t address, std::span<char> bytes) const;
  void write(std::uint64_t address, std::span<const char> bytes);

  template <typename Plain>
  [[nodiscard]] Plain load(std::uint64_t address) const {
    static_assert(std::is_trivially_copyable_v<Plain>);
    Plain value{};
    read(address, {reinterpret_cast<char*>(&value), sizeof value});
    return value;
  }
  template <typename Plain>
  void store(std::uint64_t address, const Plain& value) {
    write(address, {reinterpret_cast<const char*>(&value), sizeof value});
  }

  static void saved(auto& self, auto& archive) { archive(self.pages_); }

 private:
  /// By page number. A page ends with the last byte written to it.
  std::map<std::uint64_t, std::string> pages_;
};

}  // namespace aieutil::sim
