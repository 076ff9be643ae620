#pragma once

#include <deque>
#include <list>
#include <string>
#include <string_view>

#include "base/json_fwd.hpp"
#include "base/output.hpp"
#include "formats/capture/manifest.hpp"

namespace aieutil::capture {

/// Whether a `record` is writing to this capture, or to the one that it is a later design of.
[[nodiscard]] bool is_being_recorded(const std::string& folder);

/// Fills a capture's folder so that whatever has been written opens, wherever the writing stops. It never removes or
/// replaces a file that `record` did not write.
class CaptureWriter {
 public:
  /// The readings of one design.
  struct Folder {
    std::string path;
    Manifest manifest;
  };

  /// Creates the folder. With `overwrite` it may take the place of an earlier capture, and of nothing else.
  CaptureWriter(std::string path, bool overwrite, Manifest manifest);
  CaptureWriter(const CaptureWriter&) = delete;
  CaptureWriter& operator=(const CaptureWriter&) = delete;
  /// Without `keep`, removes what it wrote and brings back the capture that it replaced.
  ~CaptureWriter();

  [[nodiscard]] const std::string& path() const { return folders_.front().path; }
  /// In the order of their designs. The files below are those of the last.
  [[nodiscard]] std::deque<Folder>& folders() { return folders_; }
  [[nodiscard]] Manifest& manifest() { return folders_.back().manifest; }
  /// Atomic.
  void save_manifest() const { save(folders_.back()); }
  static void save(const Folder& folder);
  void replace(std::string_view file, const Json& contents);
  /// A new, empty file to append to. It lasts until `discard_readings` or `add_design`.
  [[nodiscard]] Output& open(std::string_view file);
  void flush();
  /// Of a file that has been flushed.
  [[nodiscard]] std::uint64_t size_of(std::string_view file) const;
  /// Removes what was read so far, in order to begin again.
  void discard_readings();
  /// Leaves what was read so far as it is, and goes on in a new folder.
  void add_design();
  /// The new capture has readings: keeps it, and deletes the capture that it replaces.
  void keep();

 private:
  struct OpenFile {
    OpenFile(std::string path, FileDescriptor opened) : file(std::move(opened)), output(file.get(), std::move(path)) {}

    FileDescriptor file;
    DescriptorOutput output;
  };

  void claim_folder(bool overwrite);
  void undo() noexcept;
  [[nodiscard]] std::string path_of(std::string_view file) const;
  void note_file(std::string_view file);

  std::deque<Folder> folders_;
  /// The capture's own folder, locked for as long as it is being recorded.
  FileDescriptor lock_;
  /// Where the earlier capture waits; empty if there was none.
  std::string set_aside_;
  std::list<OpenFile> open_files_;
  bool made_folder_ = false;
  bool kept_ = false;
};

}  // namespace aieutil::capture
