#pragma once

#include <string>

#include "base/output.hpp"
#include "base/source.hpp"

namespace aieutil {

/// Bytes that are written once and then read. A short run stays in memory, so it needs no writable folder; a long one
/// goes to a scratch file, so it needs no memory.
class SpoolOutput final : public Output {
 public:
  explicit SpoolOutput(std::string name) : name_(std::move(name)) {}

  void write(std::string_view bytes) override;
  /// Nothing may be written afterwards.
  [[nodiscard]] SharedSource finish();

 private:
  void spill();

  std::string name_;
  std::string held_;
  FileDescriptor scratch_;
};

}  // namespace aieutil
