#include "run.hpp"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>

namespace aieutil::host_trace::detail {
namespace {

constexpr const char* run_variable = "AIEUTIL_TRACE_RUN";

constinit std::uint64_t run_number = 0;

/// A field of /proc/PID/stat, numbered as proc(5) does. The second is a name in brackets, which may hold blanks.
std::string status_field(std::uint64_t process_id, unsigned number) {
  const std::string line = read_small_file("/proc/" + std::to_string(process_id) + "/stat");
  std::size_t blank = line.rfind(')');
  for (unsigned field = 3; field <= number && blank != std::string::npos; ++field) blank = line.find(' ', blank + 1);
  return blank == std::string::npos ? "" : line.substr(blank + 1, line.find(' ', blank + 1) - blank - 1);
}

/// A hash (FNV-1a) of what tells a process from every other and stays the same over an exec.
std::uint64_t run_begun_by(std::uint64_t process_id) {
  constexpr unsigned start_time = 22;
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : read_small_file("/proc/sys/kernel/random/boot_id") + std::to_string(process_id) + ' ' +
                               status_field(process_id, start_time)) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  }
  return hash;
}

}  // namespace

void join_run() {
  const char* const inherited = ::secure_getenv(run_variable);
  if (const std::string_view text = inherited == nullptr ? "" : inherited; !text.empty())
    std::from_chars(text.data(), text.data() + text.size(), run_number);
  if (run_number != 0) return;
  const auto process_id = static_cast<std::uint64_t>(::getpid());
  run_number = run_begun_by(process_id);
  // Another thread might be reading the environment.
  constexpr unsigned thread_count = 20;
  if (status_field(process_id, thread_count) == "1") ::setenv(run_variable, std::to_string(run_number).c_str(), 1);
}

std::uint64_t this_run() { return run_number; }

bool is_of_living_run(const file::Opening& opening) {
  return opening.relations.run == run_number || opening.relations.run == run_begun_by(opening.header.process_id);
}

Origin::Origin(const file::Header& first, OpenFile* file) : header_(first) {
  void* memory = file == nullptr ? nullptr : file->map(sizeof *shared_);
  in_file_ = memory != nullptr;
  if (!in_file_) memory = ::mmap(nullptr, sizeof *shared_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory != MAP_FAILED) shared_ = static_cast<file::Opening*>(memory);
}

Origin::~Origin() {
  if (shared_ != nullptr) ::munmap(shared_, sizeof *shared_);
}

// The kernel does the addition. If the file has been emptied meanwhile it returns an error, where a store of ours would
// end the application with SIGBUS.
void Origin::count_another() const {
  if (shared_ == nullptr) return;
  std::uint32_t* const count = &shared_->relations.others;
  ::syscall(SYS_futex, count, FUTEX_WAKE_OP, 0, 0L, count, FUTEX_OP(FUTEX_OP_ADD, 1, FUTEX_OP_CMP_EQ, 0));
}

std::uint32_t Origin::count_to_write() const {
  return in_file_ || shared_ == nullptr ? 0 : __atomic_load_n(&shared_->relations.others, __ATOMIC_RELAXED);
}

}  // namespace aieutil::host_trace::detail
