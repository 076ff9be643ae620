#include "capture/capture_writer.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/json_mapping.hpp"
#include "capture/capture_reader.hpp"

namespace aieutil::capture {

namespace fs = std::filesystem;

CaptureWriter::CaptureWriter(std::string path, bool overwrite, Manifest manifest)
    : path_(std::move(path)), manifest_(std::move(manifest)) {
  while (path_.size() > 1 && path_.ends_with('/')) path_.pop_back();
  std::error_code failure;
  if (fs::exists(fs::symlink_status(path_, failure))) {
    const bool empty_folder = fs::is_directory(path_, failure) && fs::is_empty(path_, failure);
    if (!empty_folder && !overwrite) throw Error("{} already exists; remove it, or add --force to overwrite it", path_);
    if (!empty_folder && !is_capture(path_)) throw Error("{} is not a capture, so not even --force replaces it", path_);
    // An empty folder, such as mktemp makes or a disk is mounted on, is used as it is.
    kept_ = empty_folder;
    if (!empty_folder) set_aside_ = fmt::format("{}.replaced-by-{}", path_, ::getpid());
    if (!empty_folder && ::rename(path_.c_str(), set_aside_.c_str()) != 0)
      throw system_error("cannot replace " + path_, errno);
  }
  if (!kept_ && ::mkdir(path_.c_str(), 0777) != 0) {
    const int cause = errno;
    if (!set_aside_.empty()) ::rename(set_aside_.c_str(), path_.c_str());
    throw system_error("cannot create " + path_, cause);
  }
}

CaptureWriter::~CaptureWriter() {
  if (kept_) return;
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  if (!set_aside_.empty()) fs::rename(set_aside_, path_, ignored);
}

std::string CaptureWriter::path_of(std::string_view file) const { return fmt::format("{}/{}", path_, file); }

void CaptureWriter::save_manifest() const {
  write_file_atomically(path_of(manifest_file), dump_json(to_json(manifest_), JsonLayout::indented) + '\n');
}

void CaptureWriter::note_file(std::string_view file) {
  if (std::ranges::find(manifest_.files, file) == manifest_.files.end()) manifest_.files.emplace_back(file);
}

void CaptureWriter::replace(std::string_view file, const Json& contents) {
  write_file_atomically(path_of(file), dump_json(contents) + '\n');
  note_file(file);
}

Output& CaptureWriter::open(std::string_view file) {
  const std::string path = path_of(file);
  FileDescriptor descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!descriptor) throw system_error("cannot write " + path, errno);
  note_file(file);
  return open_files_.emplace_back(path, std::move(descriptor)).output;
}

void CaptureWriter::flush() {
  for (OpenFile& each : open_files_) each.output.flush();
}

std::uint64_t CaptureWriter::size_of(std::string_view file) const { return open_source(path_of(file))->size(); }

void CaptureWriter::discard_readings() {
  const std::vector<std::string> files = std::exchange(manifest_.files, {});
  manifest_.trace.reset();
  save_manifest();
  open_files_.clear();
  for (const std::string& file : files) ::unlink(path_of(file).c_str());
}

void CaptureWriter::keep() {
  kept_ = true;
  std::error_code ignored;
  if (!set_aside_.empty()) fs::remove_all(std::exchange(set_aside_, {}), ignored);
}

}  // namespace aieutil::capture
