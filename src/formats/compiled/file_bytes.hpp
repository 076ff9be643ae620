#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace aieutil::compiled {

/// A part of a little-endian file that is held in memory. Copies share the file. Offsets count from the part's start;
/// a read outside it throws an `Error` that names the file and the offset in the file.
class FileBytes {
 public:
  FileBytes() : FileBytes("", "") {}
  /// `first_offset` is where `content` begins in the file.
  FileBytes(std::string name, std::string content, std::uint64_t first_offset = 0);
  /// Refuses a source over `limit` bytes; `kind` is what it should have been: "a PDI".
  FileBytes(const Source& source, std::uint64_t limit, std::string_view kind);

  [[nodiscard]] const std::string& file_name() const { return file_->name; }
  /// Where the part begins in the file.
  [[nodiscard]] std::uint64_t file_offset() const;
  [[nodiscard]] std::string_view view() const { return view_; }
  [[nodiscard]] std::uint64_t size() const { return view_.size(); }
  [[nodiscard]] bool has(std::uint64_t at, std::uint64_t count) const { return at <= size() && count <= size() - at; }

  [[nodiscard]] std::uint8_t u8(std::uint64_t at) const { return static_cast<std::uint8_t>(number(at, 1)); }
  [[nodiscard]] std::uint16_t u16(std::uint64_t at) const { return static_cast<std::uint16_t>(number(at, 2)); }
  [[nodiscard]] std::uint32_t u32(std::uint64_t at) const { return static_cast<std::uint32_t>(number(at, 4)); }
  [[nodiscard]] std::uint64_t u64(std::uint64_t at) const { return number(at, 8); }
  [[nodiscard]] std::vector<std::uint32_t> words(std::uint64_t at, std::uint64_t count) const;
  /// Up to a NUL, the part's end or `most` bytes.
  [[nodiscard]] std::string_view text(std::uint64_t at, std::size_t most = std::string_view::npos) const;

  /// `what` must outlive the part, and names it in messages: "the partition header".
  [[nodiscard]] FileBytes part(std::uint64_t at, std::uint64_t count, std::string_view what) const;
  [[nodiscard]] FileBytes rest(std::uint64_t at, std::string_view what) const;

  /// "<file>: at offset 0x1c: <problem>".
  [[noreturn]] void fail(std::uint64_t at, std::string_view problem) const;

 private:
  struct File {
    std::string name;
    std::string content;
    std::uint64_t first_offset = 0;
  };

  [[nodiscard]] std::uint64_t number(std::uint64_t at, unsigned bytes) const;
  void require(std::uint64_t at, std::uint64_t count, std::string_view what) const;

  std::shared_ptr<const File> file_;
  std::string_view view_;
  std::string_view what_ = "the file";
};

/// A part of a file that is too large to hold, from which the pieces that matter are taken.
struct FileWindow {
  const Source& source;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// For messages.
  std::string_view what = "the file";

  /// Throws `Error` if it does not lie within this one.
  [[nodiscard]] FileWindow part(std::uint64_t at, std::uint64_t count, std::string_view name) const;
  [[nodiscard]] FileBytes read(std::uint64_t at, std::uint64_t count, std::string_view name) const;
};

[[nodiscard]] inline FileWindow whole_file(const Source& source) { return {.source = source, .size = source.size()}; }

/// Throws the `Error` "<file>: at offset 0x1c: <problem>".
[[noreturn]] void fail_at(std::string_view file, std::uint64_t offset, std::string_view problem);

}  // namespace aieutil::compiled
