#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/file_descriptor.hpp"

namespace aieutil {

/// Bytes that can be read in pieces, in any order and more than once: a file, a spooled pipe or a trace buffer.
class Source {
 public:
  virtual ~Source() = default;
  /// What messages call it.
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Fills `buffer` from `offset` and returns the count, which is short only at the end.
  virtual std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const = 0;

  /// The first `count` bytes, or all if there are fewer: enough to recognise a format.
  [[nodiscard]] std::string head(std::size_t count) const;
  /// Throws `Error` for a source over `limit` bytes; `kind` is what it should have been: "an xrt.ini".
  void require_at_most(std::uint64_t limit, std::string_view kind,
                       std::string_view remedy = "check that this is the right file") const;
  /// Everything, after that check.
  [[nodiscard]] std::string read_all(std::uint64_t limit, std::string_view kind) const;
};
using SharedSource = std::shared_ptr<const Source>;

/// The most that is taken from a pipe, unless the reader has a lower limit of its own.
constexpr std::uint64_t pipe_limit = std::uint64_t{16} << 30;

/// Opens a file, or standard input for "-". A pipe is spooled to a scratch file, up to `limit` bytes.
[[nodiscard]] SharedSource open_source(const std::string& path, std::uint64_t limit = pipe_limit);
/// Whether `open_source` has opened this file, under any name. Such a file must not become the output.
[[nodiscard]] bool was_opened_as_source(const std::string& path);
/// At the start of a command.
void forget_opened_sources();
[[nodiscard]] SharedSource file_source(std::string name, FileDescriptor file);
[[nodiscard]] SharedSource memory_source(std::string name, std::string bytes);
/// The part of `whole` that starts at `offset` and has at most `size` bytes.
[[nodiscard]] SharedSource slice_source(SharedSource whole, std::uint64_t offset, std::uint64_t size);

}  // namespace aieutil
