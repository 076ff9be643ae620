#include "trace_files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "manners.hpp"

namespace aieutil::host_trace::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "structures are written as they lie in memory");

bool has_process_id(const std::string& pattern) { return pattern.find("%p") != std::string::npos; }

/// The paths to try: "run.spans", "run.spans-12", "run.spans-12-1"; or "host-12.spans", "host-12-1.spans".
std::string candidate_path(const Destination& destination, unsigned attempt) {
  std::string name = destination.pattern;
  if (!has_process_id(name) && attempt != 0) {
    name += "-%p";
    --attempt;
  }
  const std::string id = std::to_string(::getpid()) + (attempt == 0 ? "" : "-" + std::to_string(attempt));
  for (std::size_t at = 0; (at = name.find("%p", at)) != std::string::npos;) name.replace(at, 2, id);
  return name.starts_with('/') ? name : destination.folder + name;
}

/// A link, a folder or another user's file.
bool is_foreign(const std::string& path) {
  struct stat status {};
  return ::lstat(path.c_str(), &status) == 0 && (!S_ISREG(status.st_mode) || ::access(path.c_str(), R_OK | W_OK) != 0);
}

/// Nothing unless the file begins with a trace of this version.
std::optional<file::Opening> opening_of(OpenFile& file) {
  const auto opening = file.read_at<file::Opening>(0);
  const bool known =
      opening && std::ranges::equal(opening->header.magic, file::magic) && opening->header.version == file::version;
  return known ? opening : std::nullopt;
}

bool holds_living_run(OpenFile& file) {
  const std::optional<file::Opening> opening = opening_of(file);
  return opening && is_of_living_run(*opening);
}

/// Gives a process that has only just taken the file the time to write its opening, which the caller will count in.
bool lock_or_see_owner(OpenFile& file) {
  for (int milliseconds = 0; !file.try_lock(); ++milliseconds) {
    if (milliseconds == 100 || holds_living_run(file)) return false;
    ::usleep(1000);
  }
  return true;
}

}  // namespace

void report_to(const Origin* origin, file::Opening& opening) {
  if (origin == nullptr) return;
  origin->count_another();
  opening.relations.origin_process_id = origin->header().process_id;
  opening.relations.origin_started_ns = origin->header().started_ns;
}

TraceFiles::Verdict TraceFiles::judge_first(bool may_replace, std::uint64_t most_bytes) {
  OpenFile& file = *first_;
  if (!lock_or_see_owner(file)) return Verdict::leave;
  const std::uint64_t size = file.size();
  const std::optional<file::Opening> found = opening_of(file);
  if (!found || !is_of_living_run(*found)) return size == 0 || may_replace ? Verdict::replace : Verdict::leave;
  const auto last = file.read_at<file::BlockHead>(size - sizeof finished_block);
  const bool finished = last && bytes_of(*last) == bytes_of(finished_block);
  return finished && size < most_bytes / 2 ? Verdict::follow : Verdict::leave;
}

bool TraceFiles::begin(Destination& destination, file::Opening& opening, std::uint64_t most_bytes) {
  // A child leaves the plain path to its parent.
  const bool is_plain = !has_process_id(destination.pattern);
  unsigned attempt = destination.origin && is_plain ? 1 : 0;
  report_to(destination.origin.get(), opening);
  Verdict verdict = Verdict::leave;
  for (; verdict == Verdict::leave; ++attempt) {
    // A name with a process id is never replaced, because ids come round again.
    const bool may_replace = is_plain && attempt == 0;
    const std::string path = candidate_path(destination, attempt);
    if (!may_replace && is_foreign(path)) continue;
    OpenFile& file = first_.emplace(path);
    if (!file.exists()) return fail("cannot create " + file.path());
    if (!file.is_regular()) break;
    verdict = judge_first(may_replace, most_bytes);
    if (verdict != Verdict::leave) continue;
    const std::optional<file::Opening> found = opening_of(file);
    file.unlock();
    if (destination.origin || !found || !(may_replace || is_of_living_run(*found))) continue;
    destination.origin = std::make_shared<Origin>(found->header, &file);
    report_to(destination.origin.get(), opening);
  }
  if (verdict == Verdict::replace && !first_->cut_to(0)) return fail("cannot replace " + first_->path());
  sealed_ = verdict == Verdict::follow;
  size_ = sealed_ ? first_->size() : 0;
  if (!append(bytes_of(opening))) return false;
  if (destination.origin) return true;
  const auto in_file = std::make_shared<Origin>(opening_of(*first_).value_or(opening).header, &*first_);
  destination.origin = in_file->is_in_file() ? in_file : std::make_shared<Origin>(opening.header, nullptr);
  return true;
}

bool TraceFiles::rotate(const file::Opening& opening) {
  if (!append(bytes_of(file::BlockHead{.type = file::BlockType::continued, .bytes = 0}))) return false;
  // A reader knows a part by its opening, whatever its name.
  later_.emplace(first_->path() + "." + std::to_string(opening.header.part));
  while (later_->exists() && holds_living_run(*later_)) later_.emplace(later_->path() + "-1");
  if (!later_->exists() || !later_->cut_to(0))
    return fail("cannot create " + later_->path(), "; all later events are lost");
  size_ = 0;
  return append(bytes_of(opening));
}

bool TraceFiles::append(std::string_view bytes) {
  if (failed_) return false;
  if (!latest().append(bytes)) {
    const int error = errno;
    // The file must not go on saying that it is whole. Cutting it takes no room on the disk.
    if (sealed_) latest().cut_to(size_ - sizeof finished_block);
    errno = error;
    return fail("cannot write " + latest().path(), "; all later events are lost");
  }
  sealed_ = false;
  size_ += bytes.size();
  return true;
}

void TraceFiles::seal() { sealed_ = append(bytes_of(finished_block)); }

void TraceFiles::close() {
  if (first_) first_->close();
  if (later_) later_->close();
}

void TraceFiles::release() {
  if (first_) first_->unlock();
  close();
}

bool TraceFiles::fail(const std::string& what, const char* consequence) {
  failed_ = true;
  complain(what + ": " + std::strerror(errno) + consequence);
  return false;
}

}  // namespace aieutil::host_trace::detail
