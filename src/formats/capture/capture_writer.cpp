#include "formats/capture/capture_writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/json.hpp"
#include "formats/capture/own_files.hpp"
#include "formats/spans/capture_files.hpp"

namespace aieutil::capture {
namespace {

FileDescriptor open_folder(const std::string& path) {
  return FileDescriptor(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/// `kind` is `LOCK_SH` or `LOCK_EX`. Unless another has the lock, `folder` now does.
bool is_locked_by_another(const FileDescriptor& folder, int kind) {
  return ::flock(folder.get(), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

std::vector<StoredLength> lengths_in(const std::string& folder) {
  std::vector<std::string> files = host_spans::host_trace_files(folder);
  files.emplace_back(clocks_file);
  std::vector<StoredLength> lengths;
  for (std::string& file : files) {
    std::error_code absent;
    const std::uint64_t bytes = std::filesystem::file_size(std::filesystem::path(folder) / file, absent);
    if (!absent) lengths.push_back({.file = std::move(file), .bytes = bytes});
  }
  return lengths;
}

}  // namespace

bool is_being_recorded(const std::string& folder) {
  const auto is_locked = [](const std::string& path) {
    return has_own_manifest(path) && is_locked_by_another(open_folder(path), LOCK_SH);
  };
  return is_locked(folder) || (has_own_manifest(folder) && is_locked(folder + "/.."));
}

CaptureWriter::CaptureWriter(std::string path, bool overwrite, Manifest manifest) {
  while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  folders_.push_back({.path = std::move(path), .manifest = std::move(manifest)});
  claim_folder(overwrite);
  try {
    if (has_own_manifest(this->path())) {
      // The folder itself stays, because the user's files in it must keep their paths.
      set_aside_ = path_of(fmt::format("{}{}", set_aside_prefix, host_wall_time().value));
      move_own_files(this->path(), set_aside_);
    }
    save_manifest();
  } catch (const Error&) {
    if (!has_own_manifest(this->path())) undo();
    throw;
  }
}

void CaptureWriter::claim_folder(bool overwrite) {
  made_folder_ = ::mkdir(path().c_str(), 0777) == 0;
  if (!made_folder_ && errno != EEXIST) throw system_error("cannot create " + path(), errno);
  const bool inside_a_recording = is_being_recorded(path());
  lock_ = open_folder(path());
  if (inside_a_recording || is_locked_by_another(lock_, LOCK_EX))
    throw Error("another 'aieutil record' is writing {}; wait for it, or choose another folder", path());
  // An empty folder, such as mktemp makes or a disk is mounted on, is used as it is.
  std::error_code unreadable;
  if (lock_ && std::filesystem::is_empty(path(), unreadable)) return;
  if (!overwrite) throw Error("{} already exists; remove it, or add --force to overwrite it", path());
  if (!has_own_manifest(path())) throw Error("{} is not a capture, so not even --force replaces it", path());
  if (const std::optional<std::string> file = file_in_the_way(path())) {
    throw Error("{} is not part of the capture, and a new one may need its name; move it, or choose another folder",
                path_of(*file));
  }
}

CaptureWriter::~CaptureWriter() {
  if (!kept_) undo();
}

void CaptureWriter::undo() noexcept {
  try {
    // Removing our files would remove the earlier capture too.
    const std::string sheltered = fmt::format("{}/.returning-{}", path(), ::getpid());
    if (!set_aside_.empty() && ::rename(set_aside_.c_str(), sheltered.c_str()) != 0) return;
    for (const Folder& folder : folders_) {
      for (const std::string& file : folder.manifest.files) ::unlink(fmt::format("{}/{}", folder.path, file).c_str());
    }
    remove_own_files(path());
    move_own_files(sheltered, path());
    ::rmdir(sheltered.c_str());
    if (made_folder_) ::rmdir(path().c_str());
  } catch (const std::exception&) {
    // What could not be moved back is still on the disk.
  }
}

std::string CaptureWriter::path_of(std::string_view file) const {
  return fmt::format("{}/{}", folders_.back().path, file);
}

void CaptureWriter::save(const Folder& folder) {
  Manifest manifest = folder.manifest;
  if (manifest.complete) manifest.lengths = lengths_in(folder.path);
  write_file_atomically(fmt::format("{}/{}", folder.path, manifest_file),
                        dump_json(to_json(manifest), JsonLayout::indented) + '\n');
}

void CaptureWriter::note_file(std::string_view file) {
  std::vector<std::string>& files = manifest().files;
  if (std::ranges::find(files, file) == files.end()) files.emplace_back(file);
}

void CaptureWriter::replace(std::string_view file, const Json& contents) {
  AtomicFile output(path_of(file));
  write_json(contents, output, JsonLayout::one_line);
  output.commit();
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
  const std::vector<std::string> files = std::exchange(manifest().files, {});
  manifest().trace.reset();
  manifest().notes.clear();
  manifest().complete = false;
  save_manifest();
  open_files_.clear();
  for (const std::string& file : files) ::unlink(path_of(file).c_str());
}

void CaptureWriter::add_design() {
  Manifest& first = folders_.front().manifest;
  const std::string name = later_design_folder(folders_.size() + 1);
  const std::string folder = fmt::format("{}/{}", path(), name);
  if (::mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) throw system_error("cannot create " + folder, errno);
  open_files_.clear();
  first.later_designs.push_back(name);
  save(folders_.front());
  folders_.push_back({.path = folder, .manifest = {.command = first.command, .device = first.device}});
  save_manifest();
}

void CaptureWriter::keep() {
  kept_ = true;
  if (set_aside_.empty()) return;
  std::error_code ignored;
  std::filesystem::remove_all(std::exchange(set_aside_, {}), ignored);
}

}  // namespace aieutil::capture
