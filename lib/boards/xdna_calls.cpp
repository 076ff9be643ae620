#include <algorithm>
#include <map>

#include "boards/xdna_node.hpp"

namespace aieutil::boards {
namespace {

class XdnaCalls final : public DriverCalls {
 public:
  XdnaCalls(XdnaNode& node, const Geometry& geometry) : node_(node), geometry_(geometry) {}

  [[nodiscard]] std::string driver() const override { return "amdxdna"; }
  [[nodiscard]] std::vector<std::uint8_t> numbers() const override {
    return {abi::xdna_create_context, abi::xdna_end_context};
  }
  [[nodiscard]] bool must_see_every_call() const override { return false; }

  bool before(const ApplicationCall& call, const DesignChoice* measured) override {
    if (call.number == abi::xdna_create_context) {
      contexts_before_ = node_.contexts();
      return false;
    }
    if (measured == nullptr || !measured->context) return false;
    const auto known = driver_pids_.find(call.pid);
    if ((known == driver_pids_.end() ? call.pid : known->second) != measured->context->pid) return false;
    return !call.number || call.value_at<std::uint32_t>(call.argument) == measured->context->id;
  }

  std::optional<DesignChoice> after(const ApplicationCall& call, int error) override {
    if (call.number != abi::xdna_create_context || error != 0) return std::nullopt;
    const auto request = call.value_at<abi::XdnaNewContext>(call.argument);
    std::vector<HardwareContext> made = node_.contexts();
    std::erase_if(made, [&](const HardwareContext& context) {
      const auto is_same = [&](const HardwareContext& old) { return old.pid == context.pid && old.id == context.id; };
      return context.id != request.handle || std::ranges::any_of(contexts_before_, is_same);
    });
    // In a container the driver knows the process by another pid than we do.
    if (made.size() > 1) std::erase_if(made, [&](const HardwareContext& context) { return context.pid != call.pid; });
    if (made.empty()) return std::nullopt;
    const HardwareContext& context = made.front();
    driver_pids_[call.pid] = context.pid;
    const unsigned core_rows = geometry_.rows - geometry_.memory_rows - 1U;
    const unsigned columns = std::clamp<unsigned>(request.tiles / core_rows, 1, context.partition.width);
    return DesignChoice{.first_column = context.partition.first,
                        .context = SeenContext{context.pid, context.id, static_cast<std::uint8_t>(columns)}};
  }

 private:
  XdnaNode& node_;
  Geometry geometry_;
  std::vector<HardwareContext> contexts_before_;
  /// By the pid that we know.
  std::map<std::int64_t, std::int64_t> driver_pids_;
};

}  // namespace

std::unique_ptr<DriverCalls> xdna_calls(XdnaNode& node, const Geometry& geometry) {
  return std::make_unique<XdnaCalls>(node, geometry);
}

}  // namespace aieutil::boards
