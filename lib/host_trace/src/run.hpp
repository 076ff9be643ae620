// One run of an application: its first process, whatever that starts, and whatever any of them becomes by an exec.
#pragma once

#include <aieutil/host_trace/file_format.hpp>
#include <cstdint>

#include "open_file.hpp"

namespace aieutil::host_trace::detail {

/// Once, when the library is loaded: takes the run from AIEUTIL_TRACE_RUN, or begins one and sets that variable.
void join_run();
[[nodiscard]] std::uint64_t this_run();
/// Whether a trace is of this run, or of one whose first process is still there.
[[nodiscard]] bool is_of_living_run(const file::Opening& opening);

/// The trace in the file that a user opens first. It counts those that belong with it, so that none is missed unseen.
/// The count lies in shared memory, which a child reaches whatever has become of its descriptors, root and rights.
class Origin {
 public:
  /// `first` is the header with which `file` begins. With no file, or one that cannot be mapped, the count is only in
  /// memory.
  Origin(const file::Header& first, OpenFile* file);
  Origin(const Origin&) = delete;
  Origin& operator=(const Origin&) = delete;
  ~Origin();

  [[nodiscard]] const file::Header& header() const { return header_; }
  [[nodiscard]] bool is_in_file() const { return in_file_; }
  /// Safe in a signal handler.
  void count_another() const;
  /// The count, unless it is in the file already.
  [[nodiscard]] std::uint32_t count_to_write() const;

 private:
  file::Header header_;
  file::Opening* shared_ = nullptr;
  bool in_file_ = false;
};

}  // namespace aieutil::host_trace::detail
