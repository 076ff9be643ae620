#include "boards/trace_buffers.hpp"

#include <fcntl.h>

#include <algorithm>

#include "boards/versal_abi.hpp"

namespace aieutil::boards {
namespace {

Error mapping_error(Kernel& kernel, std::uint64_t bytes, int error) {
  const Error plain = system_error(fmt::format("cannot map a trace buffer of {}", format_bytes(bytes)), error);
  const std::optional<std::uint64_t> limit = kernel.machine().locked_memory_limit;
  if (error != EAGAIN || !limit || limit == UINT64_MAX) return Error("{}", plain.what());
  return Error(
      "{}; the locked-memory limit is {}: raise it with 'ulimit -l' or 'memlock' in /etc/security/limits.conf, "
      "or lower buffer_size",
      plain.what(), format_bytes(*limit));
}

class MappedBuffer final : public Source {
 public:
  explicit MappedBuffer(const TraceBuffer& buffer) : kernel_(buffer.file.kernel()) {
    const SystemResult mapped = kernel_.map(buffer.file.get(), buffer.bytes, memory_);
    if (!mapped) throw mapping_error(kernel_, buffer.bytes, mapped.error);
  }
  MappedBuffer(const MappedBuffer&) = delete;
  MappedBuffer& operator=(const MappedBuffer&) = delete;
  ~MappedBuffer() override { kernel_.unmap(memory_); }

  void clear() { std::ranges::fill(memory_, '\0'); }
  [[nodiscard]] std::string name() const override { return "the trace buffer"; }
  [[nodiscard]] std::uint64_t size() const override { return memory_.size(); }
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    if (offset >= memory_.size()) return 0;
    return std::string_view(memory_.data(), memory_.size()).copy(buffer.data(), buffer.size(), offset);
  }

 private:
  Kernel& kernel_;
  std::span<char> memory_;
};

}  // namespace

TraceBuffer allocate_buffer(const DrmNode& zocl, std::uint64_t bytes, const TraceMover* mover) {
  // No flags but the bank: coherent memory, so the DMA's writes need no cache maintenance to be seen.
  abi::ZoclCreateBuffer created{.bytes = bytes, .flags = mover != nullptr ? mover->bank : 0U};
  if (const SystemResult result = zocl.file.call(abi::zocl_create_buffer, created); !result) {
    throw Error(
        "{}; lower buffer_size, or enlarge the kernel's contiguous memory with cma= on its command line",
        system_error(fmt::format("cannot allocate a trace buffer of {}", format_bytes(bytes)), result.error).what());
  }
  abi::DrmPrimeHandle exported{.handle = created.handle, .flags = O_CLOEXEC | O_RDWR};
  abi::ZoclBufferInfo info{.handle = created.handle};
  SystemResult result = mover != nullptr ? zocl.file.call(abi::zocl_buffer_info, info) : SystemResult{};
  if (result) result = zocl.file.call(abi::drm_handle_to_descriptor, exported);
  // Closing the node would free the handle too, so a failure here loses nothing.
  abi::DrmGemClose closed{.handle = created.handle};
  (void)zocl.file.call(abi::drm_gem_close, closed);
  if (!result) throw system_error("cannot export the trace buffer from zocl", result.error);

  TraceBuffer buffer{.file = {zocl.file.kernel(), {.value = exported.descriptor}},
                     .bytes = bytes,
                     .mover = mover != nullptr ? mover->base : 0,
                     .address = info.address};
  MappedBuffer(buffer).clear();
  return buffer;
}

SharedSource map_buffer(const TraceBuffer& buffer) { return std::make_shared<MappedBuffer>(buffer); }

SystemResult HeldBuffers::ask(const std::string& socket_name, const HolderRequest& request, HolderReply& reply) {
  const std::string socket = kernel_.state_folder().path_of(socket_name);
  const SystemResult result = kernel_.ask_holder(socket, request, reply);
  if (result || (result.error == ENOENT && request.action != HolderRequest::Action::keep)) return result;
  const bool refused = result.error == EACCES || result.error == EPERM;
  throw Error("{}{}",
              system_error(fmt::format("cannot reach the trace buffer's holder at {}", socket), result.error).what(),
              refused ? "; run as the user who configured the trace" : "");
}

void HeldBuffers::keep(BufferId id, const TraceBuffer& buffer) {
  const HolderRequest request{
      .action = HolderRequest::Action::keep,
      .descriptor = buffer.file.get(),
      .buffer = {.id = id.value, .bytes = buffer.bytes, .mover = buffer.mover, .address = buffer.address}};
  HolderReply reply;
  for (const std::string& socket : std::span(sockets_).first(buffer.mover != 0 ? 2 : 1)) ask(socket, request, reply);
}

std::optional<TraceBuffer> HeldBuffers::fetch(BufferId id) {
  for (const std::string& socket : sockets_) {
    HolderReply reply;
    KernelFile file(kernel_, ask(socket, {.action = HolderRequest::Action::fetch, .buffer = {.id = id.value}}, reply));
    for (const KeptBuffer& kept : reply.kept()) {
      if (file && kept.id == id.value) return TraceBuffer{std::move(file), kept.bytes, kept.mover, kept.address};
    }
  }
  return std::nullopt;
}

void HeldBuffers::drop(BufferId id) {
  HolderReply reply;
  for (const std::string& socket : sockets_) {
    ask(socket, {.action = HolderRequest::Action::drop, .buffer = {.id = id.value}}, reply);
  }
}

std::set<BufferId> HeldBuffers::all() {
  std::set<BufferId> ids;
  for (const std::string& socket : sockets_) {
    HolderReply reply;
    if (!ask(socket, {.action = HolderRequest::Action::list}, reply)) continue;
    for (const KeptBuffer& kept : reply.kept()) ids.emplace(kept.id);
  }
  return ids;
}

}  // namespace aieutil::boards
