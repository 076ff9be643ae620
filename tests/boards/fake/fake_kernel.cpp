#include "boards/fake/fake_kernel.hpp"

#include <algorithm>

#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

class SysfsText final : public FakeFile {
 public:
  explicit SysfsText(std::weak_ptr<std::function<std::string()>> source) : source_(std::move(source)) {}

  SystemResult read(std::span<char> bytes) override {
    const auto source = source_.lock();
    if (!source) return failure(ENODEV);
    if (position_ == 0) text_ = (*source)();
    // The first read is shorter than any text that matters.
    const std::size_t count = text_.copy(bytes.data(), position_ == 0 ? 5 : bytes.size(), position_);
    position_ += count;
    return {.value = static_cast<std::int64_t>(count)};
  }

 private:
  std::weak_ptr<std::function<std::string()>> source_;
  std::string text_;
  std::size_t position_ = 0;
};

class LogReader final : public FakeFile {
 public:
  LogReader(const std::vector<std::string>& records, std::size_t overwritten)
      : records_(records), overwritten_(overwritten) {}

  SystemResult read(std::span<char> bytes) override {
    if (next_ < overwritten_) {
      next_ = overwritten_;
      return failure(EPIPE);
    }
    if (next_ >= records_.size()) return failure(EAGAIN);
    if (records_[next_].size() > bytes.size()) return failure(EINVAL);
    return {.value = static_cast<std::int64_t>(records_[next_++].copy(bytes.data(), bytes.size()))};
  }

 private:
  const std::vector<std::string>& records_;
  std::size_t overwritten_;
  std::size_t next_ = 0;
};

}  // namespace

FakeKernel::FakeKernel() {
  add_text("/proc/sys/kernel/random/boot_id", "0b5c1f6e-7d1a-4c39-9a57-2f6f3c1d8e40\n");
  add_device("/dev/kmsg", [this] {
    const std::size_t pushed_out = log_.size() - std::min(log_.size(), log_capacity);
    return std::make_shared<LogReader>(log_, std::max(pushed_out, std::exchange(overwritten_, 0)));
  });
  log(Nanoseconds{}, "Linux version 6.1.30 (builder@fake)");
}

FakeKernel::~FakeKernel() {
  for (const std::string& violation : violations) FAIL_CHECK(violation);
  CHECK_MESSAGE(descriptors_.empty(), "a descriptor was left open");
  CHECK_MESSAGE(mappings_.empty(), "a mapping was left");
}

void FakeKernel::add_node(const std::string& path, Node node) {
  node.inode = next_inode_++;
  nodes_[path] = std::move(node);
  const std::string parent = path.substr(0, path.rfind('/'));
  if (!parent.empty() && !nodes_.contains(parent)) add_folder(parent);
}

void FakeKernel::add_text(const std::string& path, std::function<std::string()> text) {
  add_device(path, [source = std::make_shared<std::function<std::string()>>(std::move(text))] {
    return std::make_shared<SysfsText>(source);
  });
}

void FakeKernel::add_text(const std::string& path, const std::string& text) {
  add_text(path, [text] { return text; });
}

void FakeKernel::add_device(const std::string& path, std::function<SharedFile()> open) {
  add_node(path, {.open = std::move(open)});
}

void FakeKernel::add_folder(const std::string& path) { add_node(path, {}); }

void FakeKernel::add_link(const std::string& path, const std::string& target) { add_node(path, {.link = target}); }

void FakeKernel::remove_tree(const std::string& path) {
  nodes_.erase(path);
  nodes_.erase(nodes_.lower_bound(path + '/'), nodes_.lower_bound(path + char{'/' + 1}));
}

int FakeKernel::install(SharedFile file) {
  descriptors_[next_descriptor_] = std::move(file);
  return next_descriptor_++;
}

SharedFile FakeKernel::file_of(int descriptor) const {
  const auto found = descriptors_.find(descriptor);
  return found == descriptors_.end() ? nullptr : found->second;
}

void FakeKernel::log(Nanoseconds time, const std::string& text) {
  std::string escaped;
  for (const char letter : text) escaped += letter == '\t' ? "\\x09" : std::string(1, letter);
  log_.push_back(fmt::format("3,{},{},-;{}\n SUBSYSTEM=aie\n", log_.size(), time.value / 1000, escaped));
}

void FakeKernel::before_call(std::size_t count, std::function<int()> action) {
  trap_at_ = calls_ + count;
  trap_ = std::move(action);
  interrupted_.clear();
}

int FakeKernel::enter(std::string_view call, std::string_view subject) {
  if (let_others_run) let_others_run(false);
  if (calls_++ != trap_at_ || !trap_) return 0;
  interrupted_ = fmt::format("{} {}", call, subject);
  return std::exchange(trap_, nullptr)();
}

template <typename Use>
SystemResult FakeKernel::with_file(std::string_view call, std::string_view subject, int descriptor, Use use) {
  if (const int error = enter(call, subject)) return failure(error);
  if (const SharedFile file = file_of(descriptor)) return use(file);
  violations.push_back(fmt::format("{} on descriptor {}, which is not open", call, descriptor));
  return failure(EBADF);
}

SystemResult FakeKernel::open(const std::string& path, boards::OpenAs /*use*/) {
  if (const int error = enter("open", path)) return failure(error);
  const auto node = nodes_.find(path);
  if (node == nodes_.end()) return failure(ENOENT);
  if (node->second.error != 0) return failure(node->second.error);
  return node->second.open ? SystemResult{.value = install(node->second.open())} : failure(EISDIR);
}

void FakeKernel::close(int descriptor) noexcept {
  if (descriptors_.erase(descriptor) == 0) violations.push_back(fmt::format("descriptor {} closed twice", descriptor));
}

SystemResult FakeKernel::read(int descriptor, std::span<char> bytes) {
  return with_file("read", "", descriptor, [&](const SharedFile& file) { return file->read(bytes); });
}

SystemResult FakeKernel::read_at(int descriptor, std::uint64_t offset, std::span<char> bytes) {
  return with_file("pread", "", descriptor, [&](const SharedFile& file) { return file->read_at(offset, bytes); });
}

SystemResult FakeKernel::ioctl(int descriptor, std::uint32_t request, std::uintptr_t argument) {
  return with_file("ioctl", fmt::format("{:#X}", request), descriptor,
                   [&](const SharedFile& file) { return file->ioctl(request, {argument}); });
}

SystemResult FakeKernel::map(int descriptor, std::size_t bytes, std::span<char>& mapping) {
  return with_file("mmap", "", descriptor, [&](const SharedFile& file) {
    const std::span<char> memory = file->memory();
    if (memory.empty()) violations.emplace_back("something other than a buffer was mapped");
    if (bytes == 0 || bytes > memory.size()) return failure(EINVAL);
    if (map_error != 0) return failure(map_error);
    mapping = memory.first(bytes);
    mappings_.emplace(mapping.data(), file);
    return SystemResult{};
  });
}

SystemResult FakeKernel::map_registers(int descriptor, std::uint32_t page, std::span<char>& mapping) {
  return with_file("mmap", "registers", descriptor, [&](const SharedFile& file) {
    const SharedFile registers = file->registers(page);
    if (!registers) return failure(EINVAL);
    mapping = {reinterpret_cast<char*>(registers.get()), 1};  // Only a name: there is no memory behind it.
    mappings_.emplace(mapping.data(), registers);
    return SystemResult{};
  });
}

std::uint32_t FakeKernel::load(std::span<char> mapping, std::size_t offset) {
  return mappings_.find(mapping.data())->second->load(offset);
}

void FakeKernel::store(std::span<char> mapping, std::size_t offset, std::uint32_t value) {
  mappings_.find(mapping.data())->second->store(offset, value);
}

void FakeKernel::unmap(std::span<char> mapping) noexcept { mappings_.erase(mappings_.find(mapping.data())); }

SystemResult FakeKernel::list(const std::string& folder, std::vector<std::string>& names) {
  if (const int error = enter("list", folder)) return failure(error);
  if (!nodes_.contains(folder)) return failure(ENOENT);
  const std::string prefix = folder + '/';
  for (auto node = nodes_.lower_bound(prefix); node != nodes_.end() && node->first.starts_with(prefix);) {
    const std::size_t slash = node->first.find('/', prefix.size());
    if (slash == std::string::npos) {
      names.push_back(node++->first.substr(prefix.size()));
    } else {
      node = nodes_.lower_bound(node->first.substr(0, slash) + char{'/' + 1});
    }
  }
  std::ranges::reverse(names);
  return {};
}

SystemResult FakeKernel::inode(const std::string& path, std::uint64_t& number) {
  if (const int error = enter("stat", path)) return failure(error);
  if (!nodes_.contains(path)) return failure(ENOENT);
  number = nodes_.at(path).inode;
  return {};
}

SystemResult FakeKernel::read_link(const std::string& path, std::string& target) {
  if (const int error = enter("readlink", path)) return failure(error);
  if (!nodes_.contains(path)) return failure(ENOENT);
  target = nodes_.at(path).link;
  return target.empty() ? failure(EINVAL) : SystemResult{};
}

SystemResult FakeKernel::ask_holder(const std::string& socket, const boards::HolderRequest& request,
                                    boards::HolderReply& reply) {
  using Action = boards::HolderRequest::Action;
  if (const int error = enter("holder", std::to_string(static_cast<int>(request.action)))) return failure(error);
  if (request.action != Action::keep && !holders_.contains(socket)) return failure(ENOENT);
  std::map<std::uint64_t, Held>& held = holders_[socket];
  SystemResult result;
  if (request.action == Action::keep) {
    const SharedFile file = file_of(request.descriptor);
    if (!file || file->memory().empty()) violations.emplace_back("the holder was given something other than a buffer");
    held[request.buffer.id] = {.buffer = request.buffer, .file = file};
  } else if (request.action != Action::list && !held.contains(request.buffer.id)) {
    return failure(ENOENT);
  }
  if (request.action == Action::fetch) result.value = install(held.at(request.buffer.id).file);
  if (request.action == Action::drop) held.erase(request.buffer.id);
  reply = {};
  for (const auto& [id, each] : held) reply.buffers.at(reply.count++) = each.buffer;
  if (held.empty()) holders_.erase(socket);
  return result;
}

void FakeKernel::sleep(Nanoseconds duration) {
  const auto pass_until = [this](Nanoseconds time) {
    if (on_time && time > now_) on_time(time - now_);
    now_ = std::max(now_, time);
  };
  if (let_others_run) let_others_run(true);
  const Nanoseconds end = now_ + duration;
  while (!timers_.empty() && timers_.begin()->first <= end) {
    const auto timer = timers_.extract(timers_.begin());
    pass_until(timer.key());
    timer.mapped()();
  }
  pass_until(end);
}

SystemResult tell_drm_version(UserMemory argument, std::string_view name, int major, int minor) {
  argument.put<int>(0, major);
  argument.put<int>(4, minor);
  name.copy(argument.pointer(24).bytes(), argument.get<std::uint64_t>(16));
  argument.put<std::uint64_t>(16, name.size());
  return {};
}

}  // namespace aieutil::testing
