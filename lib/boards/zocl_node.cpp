#include "boards/zocl_node.hpp"

#include <algorithm>

#include "boards/versal_abi.hpp"

namespace aieutil::boards {
namespace {

constexpr const char* array_node = "/dev/aie0";

KernelFile partition_from_list(Kernel& kernel, Partition partition) {
  const KernelFile array(kernel, array_node, OpenAs::device);
  if (!array) return {kernel, failure(array.error())};
  abi::PartitionList list{};
  if (const SystemResult counted = array.call(abi::count_partitions, list); !counted) return {kernel, counted};
  // A list that is too short leaks a descriptor, and the kernel does not say how many entries it filled.
  std::vector<abi::PartitionEntry> entries(std::max(list.count, Geometry::most_columns), {.descriptor = -1});
  list = {.entries = user_pointer(entries.data()), .count = static_cast<std::uint32_t>(entries.size())};
  const SystemResult listed = array.call(abi::list_partition_descriptors, list);
  SystemResult ours = failure(listed ? ENODEV : listed.error);
  for (const abi::PartitionEntry& entry : entries) {
    if (entry.descriptor < 0) continue;
    if (listed && !ours && entry.first_column == partition.first.value && entry.columns == partition.width) {
      ours = {.value = entry.descriptor};
    } else {
      kernel.close(entry.descriptor);
    }
  }
  return {kernel, ours};
}

}  // namespace

bool offers_partition_list(Kernel& kernel) {
  return kernel_lists_partitions(kernel) && KernelFile(kernel, array_node, OpenAs::device);
}

const DrmNode& ZoclNode::node() {
  if (sysfs_.render_node().empty()) {
    throw Blocked(no_registers("the zocl driver is not loaded", "install XRT's kernel module and run 'modprobe zocl'"));
  }
  if (!node_) node_.emplace(open_drm_node(kernel_, "/dev/dri/" + sysfs_.render_node(), "zocl"));
  // The version comes from zocl's makefile, and that of 2022.1 gives none, or an old one.
  if (node_->version < abi::oldest_zocl && sysfs_.has_files_of_2022()) node_->version = abi::oldest_zocl;
  if (node_->version < abi::oldest_zocl || node_->version.major != abi::oldest_zocl.major) {
    throw Blocked(no_registers(
        fmt::format("the ioctl numbers of zocl {} are not known, and a wrong one can reset the array",
                    to_string(node_->version)),
        fmt::format("use XRT {} (2022.1) or a later {}.x", to_string(abi::oldest_zocl), abi::oldest_zocl.major)));
  }
  return *node_;
}

SystemResult ZoclNode::change_context(const std::string& uuid, std::uint32_t operation) const {
  const std::optional<Uuid> bytes = parse_uuid(uuid);
  if (!bytes) return failure(EINVAL);
  abi::ZoclContext context{.uuid = user_pointer(bytes->data()), .operation = operation};
  return node_->version < abi::renumbered_zocl ? node_->file.call(abi::old_zocl_context, context)
                                               : node_->file.call(abi::zocl_context, context);
}

void ZoclNode::keep_loads_out(const std::optional<std::string>& uuid) {
  constexpr int most_attempts = 3;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    const std::vector<XclbinSlot> slots = sysfs_.slots();
    if (slots.empty()) return;
    const bool one_will_do =
        node().version >= abi::renumbered_zocl && uuid && std::ranges::count(slots, *uuid, &XclbinSlot::uuid) != 0;
    SystemResult result;
    for (const XclbinSlot& slot : slots) {
      if (!result || (one_will_do && slot.uuid != uuid) || std::ranges::count(locked_, slot.uuid) != 0) continue;
      result = change_context(slot.uuid, abi::open_zocl_context);
      if (result) locked_.push_back(slot.uuid);
    }
    // If the xclbin was replaced while we waited, zocl has locked nothing, and may have reported success all the same.
    if (sysfs_.slots() == slots) {
      if (result) return;
      throw system_error("cannot open a context on the loaded xclbin", result.error);
    }
    let_loads_in();
  }
  throw Error("another process keeps loading xclbins; try again when it has finished");
}

void ZoclNode::let_loads_in() noexcept {
  for (const std::string& uuid : std::exchange(locked_, {})) {
    // Closing the node ends its contexts too.
    if (node_ && !change_context(uuid, abi::end_zocl_context)) node_.reset();
  }
}

SystemResult ZoclNode::ask_for_partition(std::uint32_t id) {
  const auto ask = [&](auto request, auto argument) {
    const SystemResult result = node().file.call(request, argument);
    return result ? SystemResult{.value = argument.descriptor} : result;
  };
  if (node().version < abi::renumbered_zocl)
    return ask(abi::old_zocl_partition, abi::OldZoclPartition{.partition_id = id});
  return ask(abi::zocl_partition, abi::ZoclPartition{.partition_id = id});
}

SystemResult ZoclNode::ask_for_frequency(std::uint32_t id) {
  abi::ZoclFrequency query{.partition_id = id};
  return node().version < abi::renumbered_zocl ? failure(ENOTTY) : node().file.call(abi::zocl_frequency, query);
}

// zocl counts each descriptor that it hands out, and at the next load drops that many references whether or not they
// are still there. The list counts nothing, but hands out a file that is being torn down as readily as a live one. So
// the list is used once zocl, whose lock waits for a teardown, has answered a harmless query about the partition. It
// answers only for its first.
KernelFile ZoclNode::open_partition(Partition partition, const Geometry& geometry) {
  const auto ask_by_each_id = [&](auto ask) {
    const bool is_whole = partition == geometry.whole_array();
    const SystemResult result = is_whole ? (this->*ask)(abi::zocl_whole_array) : failure(ENODEV);
    if (result.error != ENODEV || node().version < abi::renumbered_zocl) return result;
    return (this->*ask)(std::uint32_t{partition.width} << 8U | partition.first.value);
  };
  const bool belongs_to_zocl = !locked_.empty();
  const bool is_one_of_several = sysfs_.partitions().size() > 1;
  if (kernel_lists_partitions(kernel_) &&
      (!belongs_to_zocl || is_one_of_several || ask_by_each_id(&ZoclNode::ask_for_frequency))) {
    KernelFile listed = partition_from_list(kernel_, partition);
    if (listed) return listed;
    if (!belongs_to_zocl) throw Error("{}", cannot(kernel_, "get the partition from", array_node, listed.error()));
  }
  (void)node();
  const SystemResult result = belongs_to_zocl ? ask_by_each_id(&ZoclNode::ask_for_partition) : failure(ENODEV);
  if (result.error == ENODEV) {
    throw Error("zocl does not offer the partition at column {}: {}", partition.first.value,
                is_one_of_several ? "it offers only its first, and the others take root and Linux 6.12"
                                  : "the array is being reset, or its design was not loaded through XRT");
  }
  if (!result) throw system_error("cannot get the partition from zocl", result.error);
  return {kernel_, result};
}

}  // namespace aieutil::boards
