#pragma once

#include <aieutil/host_trace/control.hpp>
#include <aieutil/host_trace/file_format.hpp>

namespace aieutil::host_trace::detail {

/// Sends blocks to the file, which it rotates, and to the caller's sink.
class Outputs {
 public:
  explicit Outputs(std::string path);
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  /// False, after a complaint, if the file cannot be made. Without this call it is made for the first block.
  [[nodiscard]] bool open();
  void bind(std::shared_ptr<Sink> sink);
  void set_max_file_bytes(std::uint64_t bytes) { max_file_bytes_ = bytes; }
  /// A size of block that leaves rotation some choice.
  [[nodiscard]] std::size_t block_bytes() const;

  /// Sends it now, and again at the start of every later part and to every later sink.
  void define_name(std::uint16_t name, std::string_view text);
  /// False if the file could not take it.
  bool write(file::BlockType type, std::string_view body);
  void finish();
  /// Without marking the trace as finished.
  void close_files();

 private:
  [[nodiscard]] std::string opening(std::uint32_t part) const;
  [[nodiscard]] int create_first_part();
  bool begin_part(int descriptor, const std::string& path);
  bool rotate();
  bool write_to_file(std::string_view bytes);
  void write_to_sink(std::string_view bytes);

  /// Empty if there is no file. `open` replaces it with the name that it found free.
  std::string path_;
  /// The first part stays open, because its lock keeps other processes off the path.
  int first_file_ = -1;
  int file_ = -1;
  bool failed_ = false;
  std::uint32_t part_ = 0;
  std::uint64_t file_bytes_ = 0;
  std::uint64_t max_file_bytes_ = UINT64_MAX;
  std::int64_t started_ns_;
  std::string name_blocks_;
  std::string block_;
  std::shared_ptr<Sink> sink_;
};

template <typename Plain>
[[nodiscard]] std::string_view bytes_of(const Plain& plain) {
  return {reinterpret_cast<const char*>(&plain), sizeof plain};
}

}  // namespace aieutil::host_trace::detail
