#pragma once

#include <aieutil/host_trace/control.hpp>
#include <array>
#include <bitset>

#include "file_thread.hpp"
#include "trace_files.hpp"

namespace aieutil::host_trace::detail {

/// A whole block of any type but `events`.
class SmallBlock {
 public:
  SmallBlock(file::BlockType type, std::string_view body, std::string_view more_body = {});
  [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), size_}; }

 private:
  std::array<char, sizeof(file::BlockHead) + sizeof(std::uint16_t) + longest_name> bytes_{};
  std::size_t size_ = 0;
};

/// Sends blocks to the file, which it rotates, and to the caller's sink.
class Outputs {
 public:
  explicit Outputs(FileThread& file_thread);

  /// False, after a complaint, if the file cannot be made.
  [[nodiscard]] bool open(Destination destination);
  /// Where the children of this process are to write.
  [[nodiscard]] Destination destination_of_children() const;
  void bind(std::shared_ptr<Sink> sink);
  [[nodiscard]] bool has_sink() const { return sink_ != nullptr; }
  void set_max_file_bytes(std::uint64_t bytes) { max_file_bytes_ = bytes; }
  /// A size of block that leaves rotation some choice.
  [[nodiscard]] std::size_t block_bytes() const;

  [[nodiscard]] bool is_defined(std::uint16_t name) const { return defined_[name]; }
  /// Sends it now, and again at the start of every later part and to every later sink.
  void define_name(std::uint16_t name);
  /// False if the file could not take it.
  bool write(std::string_view block);
  /// If it has changed, and the file does not hold it already.
  void write_count_of_others();

  /// Marks the trace as finished. Any later block takes that back, and `unseal` does so at once.
  void seal();
  void unseal();
  /// Closes the descriptors until they are next needed.
  void close_files();
  /// Lets go of the file and the sink.
  void release();
  /// In a child that a sink or a callback has forked, where the parent's writing is still on the stack.
  void disown() { disowned_ = true; }
  [[nodiscard]] bool is_disowned() const { return disowned_; }

 private:
  template <typename Send>
  void repeat_names(Send send) const;
  bool write_to_file(std::string_view block);
  void write_to_sink(std::string_view bytes);

  FileThread& file_thread_;
  Destination destination_;
  file::Opening opening_;
  TraceFiles files_;
  std::shared_ptr<Sink> sink_;
  std::uint64_t max_file_bytes_ = UINT64_MAX;
  std::bitset<most_names + 2> defined_;
  std::uint64_t name_bytes_ = 0;
  std::uint32_t others_written_ = 0;
  bool sealed_ = false;
  bool disowned_ = false;
};

}  // namespace aieutil::host_trace::detail
