#include "boards/discovery.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "boards/kernel_files.hpp"
#include "boards/scan.hpp"
#include "boards/versal_sysfs.hpp"

namespace aieutil::boards {
namespace {

struct Bdf {
  std::uint64_t domain = 0;
  std::uint64_t bus = 0;
  std::uint64_t device = 0;
  std::optional<std::uint64_t> function;
};

std::optional<Bdf> parse_bdf(std::string_view text) {
  bool valid = true;
  const auto hexadecimal = [&valid](std::string_view digits) {
    const std::optional<std::uint64_t> number = parse_unsigned(fmt::format("0x{}", digits));
    valid = valid && number;
    return number.value_or(0);
  };
  const std::vector<std::string_view> halves = split(text, '.');
  const std::vector<std::string_view> parts = split(halves.front(), ':');
  if (halves.size() > 2 || parts.size() < 2 || parts.size() > 3) return std::nullopt;
  Bdf bdf{.bus = hexadecimal(parts[parts.size() - 2]), .device = hexadecimal(parts.back())};
  if (parts.size() == 3) bdf.domain = hexadecimal(parts.front());
  if (halves.size() == 2) bdf.function = hexadecimal(halves.back());
  return valid ? std::optional(bdf) : std::nullopt;
}

/// Empty if no render node is zocl's. A graphics driver has none of these files.
std::string find_zocl(Kernel& kernel) {
  for (const std::string& node : entries_of(kernel, "/sys/class/drm", "renderD")) {
    for (const std::string_view file : {"errors", "xclbinid", "aie_metadata"}) {
      if (node_exists(kernel, fmt::format("/sys/class/drm/{}/device/{}", node, file))) return node;
    }
  }
  return "";
}

bool is_ryzen_npu(Kernel& kernel, const std::string& folder) {
  return first_line_of(kernel, folder + "/vendor") == "0x1022" || node_exists(kernel, folder + "/vbnv");
}

/// From the link to the PCI device, or in a copied tree that has lost its links, from `uevent`.
std::string pci_address(Kernel& kernel, const std::string& folder) {
  std::string target;
  const SystemResult link = kernel.read_link(folder, target);
  // The address names the device's state, so a failure must not give it another name.
  if (!link && link.error != EINVAL) throw Error("{}", cannot(kernel, "read", folder, link.error));
  target.erase(0, target.rfind('/') + 1);
  if (is_bdf(target)) return target;
  const std::string variables = node_text(kernel, folder + "/uevent").value_or("");
  for (const std::string_view line : split(variables, '\n')) {
    const std::string_view slot = trim(scan(line, "pci_slot_name=").value_or(""));
    if (is_bdf(slot)) return std::string(slot);
  }
  return "";
}

}  // namespace

std::vector<std::unique_ptr<BoardDevice>> discover(Kernel& kernel) {
  std::vector<std::unique_ptr<BoardDevice>> devices;
  for (const std::string& node : entries_of(kernel, "/sys/class/accel", "accel")) {
    const std::string folder = fmt::format("/sys/class/accel/{}/device", node);
    if (!is_ryzen_npu(kernel, folder)) continue;
    const std::string address = pci_address(kernel, folder);
    devices.push_back(ryzen_device(kernel, address.empty() ? node : address, node));
  }
  for (const std::string& address : entries_of(kernel, "/sys/bus/pci/devices")) {
    if (!node_exists(kernel, fmt::format("/sys/bus/pci/devices/{}/xocl_errors", address))) continue;
    devices.push_back(xocl_device(kernel, address));
  }
  std::ranges::sort(devices, {}, [](const auto& device) { return device->id(); });
  if (std::string zocl = find_zocl(kernel); !zocl.empty() || has_versal_array(kernel)) {
    devices.insert(devices.begin(), versal_device(kernel, std::move(zocl)));
  }
  return devices;
}

bool is_bdf(std::string_view text) { return parse_bdf(text).has_value(); }

bool bdf_matches(std::string_view text, std::string_view id) {
  const std::optional<Bdf> wanted = parse_bdf(text);
  const std::optional<Bdf> actual = parse_bdf(id);
  return wanted && actual && wanted->domain == actual->domain && wanted->bus == actual->bus &&
         wanted->device == actual->device && (!wanted->function || wanted->function == actual->function);
}

}  // namespace aieutil::boards
