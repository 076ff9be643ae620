#pragma once

// Linux as the back ends see it, for tests. The drivers behind it (fake_versal.hpp, fake_ryzen.hpp) take their
// arguments apart by byte offset and share no declaration with lib/boards, so a wrong layout there shows.

#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "boards/kernel.hpp"
#include "support/files.hpp"

namespace aieutil::testing {

using boards::failure;
using boards::SystemResult;

/// An ioctl's argument, or any other memory of the caller's.
struct UserMemory {
  std::uintptr_t address = 0;

  template <typename Value = std::uint32_t>
  [[nodiscard]] Value get(std::size_t offset) const {
    Value value{};
    std::memcpy(&value, bytes() + offset, sizeof value);
    return value;
  }
  template <typename Value = std::uint32_t>
  void put(std::size_t offset, std::type_identity_t<Value> value) const {
    std::memcpy(bytes() + offset, &value, sizeof value);
  }
  [[nodiscard]] UserMemory pointer(std::size_t offset) const { return {get<std::uint64_t>(offset)}; }
  [[nodiscard]] char* bytes() const { return reinterpret_cast<char*>(address); }
};

/// An open file. Several descriptors may share one.
class FakeFile {
 public:
  virtual ~FakeFile() = default;
  virtual SystemResult read(std::span<char> /*bytes*/) { return failure(EINVAL); }
  virtual SystemResult read_at(std::uint64_t /*offset*/, std::span<char> /*bytes*/) { return failure(EINVAL); }
  virtual SystemResult ioctl(std::uint32_t /*request*/, UserMemory /*argument*/) { return failure(ENOTTY); }
  /// Empty for a file that must not be mapped.
  virtual std::span<char> memory() { return {}; }
  /// Null for a page that has no registers. Of what it gives, only the two functions below are called.
  virtual std::shared_ptr<FakeFile> registers(std::uint32_t /*page*/) { return nullptr; }
  virtual std::uint32_t load(std::size_t /*offset*/) { return 0; }
  virtual void store(std::size_t /*offset*/, std::uint32_t /*value*/) {}
};
using SharedFile = std::shared_ptr<FakeFile>;

/// The test fails if, when this goes, a rule was broken or a descriptor or mapping is still open.
class FakeKernel final : public boards::Kernel {
 public:
  /// 2023-11-14 22:13:20 UTC.
  static constexpr Nanoseconds booted_at{1'700'000'000'000'000'000};

  FakeKernel();
  ~FakeKernel() override;

  boards::MachineFacts facts{
      .system = "Linux", .release = "6.1.30", .is_root = true, .locked_memory_limit = UINT64_MAX};
  /// What a back end must never do, as it was seen to.
  std::vector<std::string> violations;
  /// The error with which every `map` fails, if not 0.
  int map_error = 0;

  // The tree. Folders follow from the paths in it. A text is read in short pieces, and not at all once it is removed.
  void add_text(const std::string& path, std::function<std::string()> text);
  void add_text(const std::string& path, const std::string& text);
  void add_device(const std::string& path, std::function<SharedFile()> open);
  /// Gives the folder a new inode.
  void add_folder(const std::string& path);
  void add_link(const std::string& path, const std::string& target);
  void remove_tree(const std::string& path);
  /// Makes opening it fail.
  void deny(const std::string& path, int error) { nodes_.at(path).error = error; }

  [[nodiscard]] int install(SharedFile file);
  /// Null for a descriptor that is not open.
  [[nodiscard]] SharedFile file_of(int descriptor) const;

  void log(const std::string& text) { log(now_, text); }
  void log(Nanoseconds time, const std::string& text);
  /// All that were ever written. Only the last `log_capacity` can be read.
  [[nodiscard]] std::size_t log_records() const { return log_.size(); }
  static constexpr std::size_t log_capacity = 1000;
  /// The next reader of the log finds its oldest records overwritten.
  void overwrite_log(std::size_t records) { overwritten_ = records; }

  /// Called with each stretch of time that passes, before the clock moves.
  std::function<void(Nanoseconds)> on_time;
  /// Gives other processes their turn: before each call, and with `true` in each sleep.
  std::function<void(bool sleeping)> let_others_run;
  /// Runs `action` during the sleep that reaches this time from now.
  void after(Nanoseconds delay, std::function<void()> action) { timers_.emplace(now_ + delay, std::move(action)); }

  /// The calls that can fail, so far.
  [[nodiscard]] std::size_t calls() const { return calls_; }
  /// The call that is `count` from now, counting from 0, first runs `action`, and fails with its result unless 0.
  void before_call(std::size_t count, std::function<int()> action);
  /// What that call was, once it has come.
  [[nodiscard]] const std::string& interrupted_call() const { return interrupted_; }

  [[nodiscard]] bool holder_runs() const { return !holders_.empty(); }
  /// All of them, or the one at this place in the order of their sockets.
  void kill_holder() { holders_.clear(); }
  void kill_holder(int place) { holders_.erase(std::next(holders_.begin(), place)); }

  [[nodiscard]] bool is_live() const override { return true; }
  SystemResult open(const std::string& path, boards::OpenAs use) override;
  void close(int descriptor) noexcept override;
  SystemResult read(int descriptor, std::span<char> bytes) override;
  SystemResult read_at(int descriptor, std::uint64_t offset, std::span<char> bytes) override;
  SystemResult ioctl(int descriptor, std::uint32_t request, std::uintptr_t argument) override;
  SystemResult map(int descriptor, std::size_t bytes, std::span<char>& mapping) override;
  SystemResult map_registers(int descriptor, std::uint32_t page, std::span<char>& mapping) override;
  std::uint32_t load(std::span<char> mapping, std::size_t offset) override;
  void store(std::span<char> mapping, std::size_t offset, std::uint32_t value) override;
  void unmap(std::span<char> mapping) noexcept override;
  SystemResult list(const std::string& folder, std::vector<std::string>& names) override;
  SystemResult inode(const std::string& path, std::uint64_t& number) override;
  SystemResult read_link(const std::string& path, std::string& target) override;
  SystemResult ask_holder(const std::string& socket, const boards::HolderRequest& request,
                          boards::HolderReply& reply) override;
  StateFolder state_folder() override { return {state_.path(), StateScope::machine}; }
  boards::MachineFacts machine() override { return facts; }
  std::optional<Nanoseconds> uptime() override { return now_; }
  std::optional<Nanoseconds> boot_time() override { return booted_at; }
  void sleep(Nanoseconds duration) override;

 private:
  struct Node {
    std::uint64_t inode = 0;
    std::function<SharedFile()> open;
    std::string link;
    int error = 0;
  };
  struct Held {
    boards::KeptBuffer buffer;
    SharedFile file;
  };

  /// Counts a call, and gives the error that it is to fail with.
  int enter(std::string_view call, std::string_view subject);
  template <typename Use>
  SystemResult with_file(std::string_view call, std::string_view subject, int descriptor, Use use);
  void add_node(const std::string& path, Node node);

  ScratchFolder state_;
  std::map<std::string, Node> nodes_;
  std::uint64_t next_inode_ = 100;
  std::map<int, SharedFile> descriptors_;
  int next_descriptor_ = 3;
  std::multimap<const char*, SharedFile> mappings_;
  /// By socket, and then by the buffer's id.
  std::map<std::string, std::map<std::uint64_t, Held>> holders_;
  std::vector<std::string> log_;
  std::size_t overwritten_ = 0;
  Nanoseconds now_ = milliseconds(100'000);
  std::multimap<Nanoseconds, std::function<void()>> timers_;
  std::size_t calls_ = 0;
  std::size_t trap_at_ = 0;
  std::function<int()> trap_;
  std::string interrupted_;
};

/// Answers DRM_IOCTL_VERSION.
SystemResult tell_drm_version(UserMemory argument, std::string_view name, int major, int minor);

}  // namespace aieutil::testing
