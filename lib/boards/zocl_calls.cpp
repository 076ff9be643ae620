// Follows zocl's own rules for which slot an xclbin goes to, when a load is skipped, and when a partition ends.
#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "boards/versal_abi.hpp"
#include "boards/zocl_movers.hpp"
#include "boards/zocl_node.hpp"

namespace aieutil::boards {
namespace {

enum class ZoclCall : std::uint8_t { load, create_context, end_context, take_partition, reset };
using ZoclNumbers = std::map<std::uint8_t, ZoclCall>;

ZoclNumbers zocl_numbers(DriverVersion version) {
  using enum ZoclCall;
  if (version < abi::renumbered_zocl) return {{0x4A, load}, {0x51, take_partition}, {0x52, reset}};
  return {{0x4B, load}, {0x4C, create_context}, {0x4D, end_context}, {0x59, take_partition}, {0x5A, reset}};
}

/// An xclbin on its way into zocl.
struct Load {
  SeenXclbin xclbin;
  /// zocl programs the array even if it has this xclbin already.
  bool always_programs = false;
  bool goes_to_slot_0 = true;
  std::optional<SeenLogic> logic;
};

class ZoclCalls final : public DriverCalls {
 public:
  ZoclCalls(const VersalSysfs& sysfs, DriverVersion version, SectionFinder find_section)
      : sysfs_(sysfs), version_(version), calls_(zocl_numbers(version)), find_section_(std::move(find_section)) {}

  [[nodiscard]] std::string driver() const override { return "zocl"; }
  [[nodiscard]] std::vector<std::uint8_t> numbers() const override {
    return transformed(calls_, [](const auto& call) -> std::uint8_t { return call.first; });
  }
  [[nodiscard]] bool must_see_every_call() const override { return true; }
  bool before(const ApplicationCall& call, const DesignChoice* measured) override;
  std::optional<DesignChoice> after(const ApplicationCall& call, int error) override;

 private:
  /// A process and its handle.
  using ContextKey = std::pair<std::int64_t, std::uint32_t>;
  struct Context {
    std::string uuid;
    bool is_in_slot_0 = true;
  };

  [[nodiscard]] std::optional<ZoclCall> kind_of(const ApplicationCall& call) const {
    const auto found = call.number ? calls_.find(*call.number) : calls_.end();
    return found == calls_.end() ? std::nullopt : std::optional(found->second);
  }
  /// The context that an argument names in its first word, as all do from 2024.2; null if it is not known.
  [[nodiscard]] const Context* context_in(const ApplicationCall& call) const;
  [[nodiscard]] std::size_t contexts_on(const std::string& uuid) const {
    return static_cast<std::size_t>(
        std::ranges::count(contexts_, uuid, [](const auto& context) { return context.second.uuid; }));
  }
  [[nodiscard]] bool is_elsewhere(const Context& context, const DesignChoice& measured) const;
  [[nodiscard]] Load read_load(const ApplicationCall& call, ZoclCall kind) const;
  [[nodiscard]] bool may_replace(const Load& load, ZoclCall kind, const DesignChoice& measured) const;
  [[nodiscard]] std::optional<DesignChoice> place(SeenXclbin xclbin);
  [[nodiscard]] DesignChoice partition_taken(const ApplicationCall& call) const;

  const VersalSysfs& sysfs_;
  DriverVersion version_;
  ZoclNumbers calls_;
  SectionFinder find_section_;
  /// Of the call that is under way. There is no load if its xclbin could not be read.
  std::optional<Load> load_;
  std::vector<PartitionFolder> partitions_before_;
  std::map<ContextKey, Context> contexts_;
  /// By UUID: the designs that were seen to load, and have not been replaced.
  std::map<std::string, DesignChoice> designs_;
  std::optional<SeenLogic> logic_;
};

const ZoclCalls::Context* ZoclCalls::context_in(const ApplicationCall& call) const {
  if (contexts_.empty()) return nullptr;
  const auto found = contexts_.find({call.pid, call.value_at<std::uint32_t>(call.argument)});
  return found == contexts_.end() ? nullptr : &found->second;
}

bool ZoclCalls::is_elsewhere(const Context& context, const DesignChoice& measured) const {
  const auto design = designs_.find(context.uuid);
  if (design == designs_.end()) return measured.xclbin && measured.xclbin->uuid != context.uuid;
  return design->second.first_column && design->second.first_column != measured.first_column;
}

Load ZoclCalls::read_load(const ApplicationCall& call, ZoclCall kind) const {
  const std::uint64_t address = kind == ZoclCall::load ? call.argument : call.value_at<std::uint64_t>(call.argument);
  const auto request = call.value_at<abi::ZoclLoad>(address);
  const auto header = call.value_at<abi::XclbinHeader>(request.xclbin);
  const SharedSource xclbin = slice_source(call.memory, request.xclbin, header.bytes);

  const bool is_array_only = (header.actions & abi::xclbin_loads_array) != 0;
  const bool by_actions = kind == ZoclCall::load || version_ >= abi::zocl_with_slots_by_action;
  Load load{.xclbin = {.uuid = uuid_text(header.uuid)},
            .always_programs = is_array_only || (request.flags & abi::zocl_forces_load) != 0,
            .goes_to_slot_0 = by_actions ? !is_array_only : find_section_(xclbin, abi::xclbin_ip_layout) != nullptr};
  if (find_section_(xclbin, abi::xclbin_metadata)) {
    const SharedSource fuller = find_section_(xclbin, abi::xclbin_trace_metadata);
    load.xclbin.metadata = (fuller ? fuller : find_section_(xclbin, abi::xclbin_metadata))
                               ->read_all(VersalSysfs::metadata_limit, "design metadata");
  }
  if (const SharedSource section = find_section_(xclbin, abi::xclbin_debug_layout)) {
    std::string layout = section->read_all(node_limit, "the list of debug IP");
    if (!movers_in(layout, 0).empty()) load.logic = {.uuid = load.xclbin.uuid, .debug_layout = std::move(layout)};
  }
  return load;
}

bool ZoclCalls::may_replace(const Load& load, ZoclCall kind, const DesignChoice& measured) const {
  const std::vector<XclbinSlot> slots = sysfs_.slots();
  const auto slot_of = [&](const std::string& uuid) { return std::ranges::find(slots, uuid, &XclbinSlot::uuid); };
  const auto same = slot_of(load.xclbin.uuid);
  const bool returns_to_its_slot =
      same != slots.end() &&
      (load.goes_to_slot_0 ? same->number == 0
                           : version_ >= abi::zocl_that_ends_partitions && contexts_on(same->uuid) != 0);
  if (returns_to_its_slot && !load.always_programs) return false;

  // Before 2024.2 a load into any slot can end the partition. Where the design's slot is unknown, we have locked all.
  if (version_ < abi::renumbered_zocl || !measured.xclbin || measured.xclbin->uuid == load.xclbin.uuid) return true;
  const auto ours = slot_of(measured.xclbin->uuid);
  // A design with movers has all slots locked too.
  if (ours == slots.end() || measured.logic) return true;
  const bool fills_the_array = std::ranges::any_of(partitions_before_, [&](const PartitionFolder& folder) {
    const std::optional<Geometry> geometry = sysfs_.geometry();
    return !geometry || folder.partition == geometry->whole_array();
  });
  if (fills_the_array && !load.xclbin.metadata.empty()) return true;
  if (load.goes_to_slot_0) return ours->number == 0;
  // A new context takes the first slot after 0 that no context has.
  return kind == ZoclCall::load || (ours->number != 0 && contexts_on(ours->uuid) == 0);
}

bool ZoclCalls::before(const ApplicationCall& call, const DesignChoice* measured) {
  const std::optional<ZoclCall> kind = kind_of(call);
  if (!kind || kind == ZoclCall::take_partition) return false;
  load_.reset();
  partitions_before_ = sysfs_.partitions();
  const Context* context = nullptr;
  try {
    if (kind == ZoclCall::load || kind == ZoclCall::create_context) load_ = read_load(call, *kind);
    if (!load_) context = context_in(call);
  } catch (const Error&) {
    return true;  // zocl will not make sense of this argument either, but we cannot be sure.
  }
  if (measured == nullptr) return false;
  if (load_) return may_replace(*load_, *kind, *measured);
  if (context != nullptr && is_elsewhere(*context, *measured)) return false;
  if (kind == ZoclCall::reset) return true;
  if (version_ < abi::zocl_that_ends_partitions) return false;
  return context == nullptr || (!context->is_in_slot_0 && contexts_on(context->uuid) == 1);
}

// zocl does not say which partition an xclbin went to, so look for one that is new.
std::optional<DesignChoice> ZoclCalls::place(SeenXclbin xclbin) {
  if (xclbin.metadata.empty()) return std::nullopt;
  const std::vector<PartitionFolder> now = sysfs_.partitions();
  const auto is_new = [&](const PartitionFolder& folder) {
    return std::ranges::count(partitions_before_, folder) == 0;
  };
  std::optional<ArrayColumn> column;
  if (const auto made = std::ranges::find_if(now, is_new); made != now.end()) {
    column = made->partition.first;
  } else if (const auto known = designs_.find(xclbin.uuid); known != designs_.end()) {
    column = known->second.first_column;
  } else if (now.size() == 1) {
    column = now.front().partition.first;
  }
  std::erase_if(designs_, [&](const auto& design) { return design.second.first_column == column; });
  const std::string uuid = xclbin.uuid;
  return designs_[uuid] = {.first_column = column, .xclbin = std::move(xclbin), .logic = logic_};
}

DesignChoice ZoclCalls::partition_taken(const ApplicationCall& call) const {
  const std::uint32_t id = version_ < abi::renumbered_zocl
                               ? abi::zocl_whole_array
                               : call.value_at<abi::ZoclPartition>(call.argument).partition_id;
  const ArrayColumn column{static_cast<std::uint8_t>(id == abi::zocl_whole_array ? 0 : id & 0xFFU)};
  const std::vector<XclbinSlot> slots = sysfs_.slots();
  for (const auto& [uuid, design] : designs_) {
    if (design.first_column == column && std::ranges::count(slots, uuid, &XclbinSlot::uuid) != 0) return design;
  }
  return {.first_column = column};
}

std::optional<DesignChoice> ZoclCalls::after(const ApplicationCall& call, int error) {
  const std::optional<ZoclCall> kind = kind_of(call);
  if (!kind || error != 0 || kind == ZoclCall::reset) return std::nullopt;
  if (kind == ZoclCall::take_partition) return partition_taken(call);
  if (kind == ZoclCall::end_context) {
    contexts_.erase({call.pid, call.value_at<std::uint32_t>(call.argument)});
    return std::nullopt;
  }
  if (!load_) return std::nullopt;
  if (load_->logic || load_->goes_to_slot_0) logic_ = load_->logic;
  if (kind == ZoclCall::create_context) {
    contexts_[{call.pid, call.value_at<abi::ZoclNewContext>(call.argument).handle}] = {load_->xclbin.uuid,
                                                                                       load_->goes_to_slot_0};
  }
  return place(load_->xclbin);
}

}  // namespace

std::unique_ptr<DriverCalls> zocl_calls(const VersalSysfs& sysfs, DriverVersion version, SectionFinder find_section) {
  return std::make_unique<ZoclCalls>(sysfs, version, std::move(find_section));
}

}  // namespace aieutil::boards
