#pragma once

#include <list>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/output.hpp"
#include "capture/manifest.hpp"

namespace aieutil::capture {

/// Fills a capture's folder so that whatever has been written opens, wherever the writing stops.
class CaptureWriter {
 public:
  /// Creates the folder. With `overwrite` it may take the place of an earlier capture, and of nothing else.
  CaptureWriter(std::string path, bool overwrite, Manifest manifest);
  CaptureWriter(const CaptureWriter&) = delete;
  CaptureWriter& operator=(const CaptureWriter&) = delete;
  /// Without `keep`, removes the folder and brings back the capture that it replaced.
  ~CaptureWriter();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Manifest& manifest() { return manifest_; }
  /// Atomic.
  void save_manifest() const;
  void replace(std::string_view file, const Json& contents);
  /// A new, empty file to append to. It lasts until `discard_readings`.
  [[nodiscard]] Output& open(std::string_view file);
  void flush();
  /// Of a file that has been flushed.
  [[nodiscard]] std::uint64_t size_of(std::string_view file) const;
  /// Removes what was read so far, in order to begin again.
  void discard_readings();
  /// There is now something worth more than the capture that it replaces.
  void keep();

 private:
  struct OpenFile {
    OpenFile(std::string path, FileDescriptor opened) : file(std::move(opened)), output(file.get(), std::move(path)) {}

    FileDescriptor file;
    DescriptorOutput output;
  };

  [[nodiscard]] std::string path_of(std::string_view file) const;
  void note_file(std::string_view file);

  std::string path_;
  /// Where the earlier capture waits; empty if there was none.
  std::string set_aside_;
  Manifest manifest_;
  std::list<OpenFile> open_files_;
  bool kept_ = false;
};

}  // namespace aieutil::capture
