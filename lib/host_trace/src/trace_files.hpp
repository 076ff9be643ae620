#pragma once

#include <memory>

#include "open_file.hpp"
#include "run.hpp"

namespace aieutil::host_trace::detail {

/// Where a trace is to go.
struct Destination {
  /// What a relative `pattern` counts from, with a slash at its end: the working directory when tracing started.
  std::string folder;
  /// A path in which "%p" stands for the process id. Empty for no file.
  std::string pattern;
  /// Of the trace that this one belongs with; null if it is the first.
  std::shared_ptr<const Origin> origin;
};

/// The file of one trace and its later parts, used on the file thread. After a failure it complains once and takes
/// nothing more, and what it leaves reads as cut short.
class TraceFiles {
 public:
  /// Finds a file in which nothing of a living run is overwritten, and begins the trace there. Sets the origin in
  /// `opening`, and gives `destination` one if it has none. A finished trace is followed only within `most_bytes`.
  bool begin(Destination& destination, file::Opening& opening, std::uint64_t most_bytes);
  /// Goes on in the part that `opening` numbers.
  bool rotate(const file::Opening& opening);
  bool append(std::string_view bytes);
  /// Appends the block `finished`.
  void seal();

  /// Of the latest part.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool is_stream() const { return first_ && !first_->is_regular(); }
  /// Closes the descriptors until they are next needed.
  void close();
  /// Leaves the path to later traces.
  void release();

 private:
  enum class Verdict : std::uint8_t { replace, follow, leave };

  [[nodiscard]] Verdict judge_first(bool may_replace, std::uint64_t most_bytes);
  [[nodiscard]] OpenFile& latest() { return later_ ? *later_ : *first_; }
  bool fail(const std::string& what, const char* consequence = "");

  /// It stays open, because its lock keeps other processes off the path.
  std::optional<OpenFile> first_;
  std::optional<OpenFile> later_;
  std::uint64_t size_ = 0;
  /// The latest part ends with the block `finished`.
  bool sealed_ = false;
  bool failed_ = false;
};

template <typename Plain>
[[nodiscard]] std::string_view bytes_of(const Plain& plain) {
  return {reinterpret_cast<const char*>(&plain), sizeof plain};
}

inline constexpr file::BlockHead finished_block{.type = file::BlockType::finished, .bytes = 0};

/// Names `origin` in `opening` and is counted by it, if there is one.
void report_to(const Origin* origin, file::Opening& opening);

}  // namespace aieutil::host_trace::detail
