// Linux itself, and a saved copy of its files.
#include <dirent.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <climits>
#include <ctime>

#include "base/error.hpp"
#include "base/text.hpp"
#include "boards/kernel.hpp"
#include "boards/kernel_files.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

/// A signal is meant for `sleep`. It must not break off a step half way.
template <typename Call>
SystemResult uninterrupted(Call call) {
  SystemResult result = result_of(call());
  while (result.error == EINTR) result = result_of(call());
  return result;
}

SystemResult map_from(int descriptor, off_t offset, std::size_t bytes, std::span<char>& mapping) {
  void* const address = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, offset);
  if (address == MAP_FAILED) return failure(errno);
  ::madvise(address, bytes, MADV_DONTFORK);  // Or a holder would pin the memory of buffers that it never had.
  mapping = {static_cast<char*>(address), bytes};
  return {};
}

/// C++'s fences order accesses only among processors, which on Arm leaves out devices.
void full_fence() {
#ifdef __aarch64__
  asm volatile("dsb sy" ::: "memory");
#else
  asm volatile("" ::: "memory");
#endif
}

class RealKernel : public Kernel {
 public:
  [[nodiscard]] bool is_live() const override { return true; }

  SystemResult open(const std::string& path, OpenAs use) override {
    const int mode = use == OpenAs::device ? O_RDWR : O_RDONLY | O_NONBLOCK;
    return uninterrupted([&] { return ::open(shown_path(path).c_str(), mode | O_CLOEXEC | O_NOCTTY); });
  }
  void close(int descriptor) noexcept override { ::close(descriptor); }
  SystemResult read(int descriptor, std::span<char> bytes) override {
    return uninterrupted([&] { return ::read(descriptor, bytes.data(), bytes.size()); });
  }
  SystemResult read_at(int descriptor, std::uint64_t offset, std::span<char> bytes) override {
    return uninterrupted([&] { return ::pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset)); });
  }
  SystemResult ioctl(int descriptor, std::uint32_t request, std::uintptr_t argument) override {
    return uninterrupted([&] { return ::ioctl(descriptor, request, argument); });
  }

  SystemResult map(int descriptor, std::size_t bytes, std::span<char>& mapping) override {
    return map_from(descriptor, 0, bytes, mapping);
  }
  SystemResult map_registers(int descriptor, std::uint32_t page, std::span<char>& mapping) override {
    const long page_bytes = ::sysconf(_SC_PAGESIZE);
    return map_from(descriptor, page * page_bytes, static_cast<std::size_t>(page_bytes), mapping);
  }
  // The fences keep a mover's count in order with the reads of its buffer.
  std::uint32_t load(std::span<char> mapping, std::size_t offset) override {
    full_fence();
    const std::uint32_t value = *reinterpret_cast<volatile std::uint32_t*>(&mapping[offset]);
    full_fence();
    return value;
  }
  void store(std::span<char> mapping, std::size_t offset, std::uint32_t value) override {
    full_fence();
    *reinterpret_cast<volatile std::uint32_t*>(&mapping[offset]) = value;
  }
  void unmap(std::span<char> mapping) noexcept override { ::munmap(mapping.data(), mapping.size()); }

  SystemResult list(const std::string& folder, std::vector<std::string>& names) override {
    DIR* const listing = ::opendir(shown_path(folder).c_str());
    if (listing == nullptr) return failure(errno);
    while (const dirent* entry = ::readdir(listing)) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
    }
    ::closedir(listing);
    return {};
  }
  SystemResult inode(const std::string& path, std::uint64_t& number) override {
    struct stat status {};
    const SystemResult result = result_of(::stat(shown_path(path).c_str(), &status));
    number = status.st_ino;
    return result;
  }
  SystemResult read_link(const std::string& path, std::string& target) override {
    target.resize(PATH_MAX);
    const SystemResult length = result_of(::readlink(shown_path(path).c_str(), target.data(), target.size()));
    target.resize(length ? static_cast<std::size_t>(length.value) : 0);
    return length;
  }

  SystemResult ask_holder(const std::string& socket, const HolderRequest& request, HolderReply& reply) override {
    return call_holder(socket, request, reply);
  }
  StateFolder state_folder() override { return StateFolder(StateScope::machine); }

  MachineFacts machine() override {
    MachineFacts facts{.is_root = ::geteuid() == 0};
    if (utsname names{}; ::uname(&names) == 0) {
      facts.system = names.sysname;
      facts.release = names.release;
      facts.version = names.version;
      facts.machine = names.machine;
      facts.hostname = names.nodename;
    }
    if (const long count = ::sysconf(_SC_NPROCESSORS_ONLN); count > 0) facts.processors = static_cast<unsigned>(count);
    if (rlimit limit{}; ::getrlimit(RLIMIT_MEMLOCK, &limit) == 0) {
      facts.locked_memory_limit = limit.rlim_cur == RLIM_INFINITY ? UINT64_MAX : limit.rlim_cur;
    }
    return facts;
  }
  std::optional<Nanoseconds> uptime() override { return host_monotonic_time(); }
  std::optional<Nanoseconds> boot_time() override { return host_wall_time() - host_monotonic_time(); }
  void sleep(Nanoseconds duration) override {
    const timespec length{.tv_sec = duration.value / 1'000'000'000, .tv_nsec = duration.value % 1'000'000'000};
    ::nanosleep(&length, nullptr);
  }
};

class SysrootKernel final : public RealKernel {
 public:
  explicit SysrootKernel(std::string root) : root_(std::move(root)) {
    while (root_.ends_with('/')) root_.pop_back();
  }

  [[nodiscard]] bool is_live() const override { return false; }
  [[nodiscard]] std::string shown_path(const std::string& path) const override { return root_ + path; }

  SystemResult open(const std::string& path, OpenAs use) override {
    struct stat status {};
    if (::stat(shown_path(path).c_str(), &status) != 0) return failure(errno);
    if (S_ISDIR(status.st_mode)) return failure(EISDIR);
    return use == OpenAs::file && S_ISREG(status.st_mode) ? RealKernel::open(path, use) : failure(ENODEV);
  }
  SystemResult ask_holder(const std::string& /*socket*/, const HolderRequest& /*request*/,
                          HolderReply& /*reply*/) override {
    return failure(ENOENT);
  }
  StateFolder state_folder() override { return {root_ + "/run/aieutil", StateScope::machine}; }

  MachineFacts machine() override {
    const auto fact = [this](std::string_view name) {
      return first_line_of(*this, fmt::format("/proc/sys/kernel/{}", name));
    };
    return {.system = fact("ostype"),
            .release = fact("osrelease"),
            .version = fact("version"),
            .machine = fact("arch"),
            .hostname = fact("hostname")};
  }
  std::optional<Nanoseconds> uptime() override {
    const std::string line = first_line_of(*this, "/proc/uptime").value_or("");
    return plausible_seconds(parse_real(split(line, ' ').front()));
  }
  std::optional<Nanoseconds> boot_time() override {
    const std::string statistics = read_node(*this, "/proc/stat").text;
    for (const std::string_view line : split(statistics, '\n')) {
      if (const auto seconds = scan(line, "btime ")) return plausible_seconds(parse_real(trim(*seconds)));
    }
    return std::nullopt;
  }

 private:
  /// Small enough that the sum of two cannot overflow.
  static std::optional<Nanoseconds> plausible_seconds(std::optional<double> seconds) {
    if (!seconds || *seconds < 0 || *seconds > 4.5e9) return std::nullopt;
    return from_seconds(*seconds);
  }

  std::string root_;
};

}  // namespace

std::unique_ptr<Kernel> real_kernel() { return std::make_unique<RealKernel>(); }

std::unique_ptr<Kernel> sysroot_kernel(const std::string& root) {
  struct stat status {};
  if (::stat(root.c_str(), &status) != 0) throw system_error(fmt::format("--sysroot {}", quote(root)), errno);
  if (!S_ISDIR(status.st_mode)) throw Error("--sysroot {} is not a folder; name the one that holds sys/", quote(root));
  return std::make_unique<SysrootKernel>(root);
}

}  // namespace aieutil::boards
