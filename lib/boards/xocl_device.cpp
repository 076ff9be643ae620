// A PCIe card. Its host driver keeps errors, and has no way to the array.
#include "boards/discovery.hpp"
#include "boards/error_nodes.hpp"
#include "boards/kernel_files.hpp"
#include "boards/live_log.hpp"

namespace aieutil::boards {
namespace {

Obstacle no_way_to_array() {
  return no_registers("the xocl driver of a PCIe card gives no access to AI Engine registers",
                      "let XRT record the trace or the profile, and read its files with 'aieutil examine -i FILE'");
}

class XoclDevice final : public BoardDevice {
 public:
  XoclDevice(Kernel& kernel, std::string bdf) : BoardDevice(kernel, std::move(bdf)) {}

  DeviceInfo info() override {
    std::optional<std::string> name;
    for (const std::string& rom : entries_of(kernel(), folder(), "rom.")) {
      if (!name) name = first_line_of(kernel(), fmt::format("{}/{}/VBNV", folder(), rom));
    }
    return {.id = id(), .name = name.value_or("xocl")};
  }
  ErrorLog error_log() override {
    ErrorLog log = empty_log(kernel());
    add_source(log, "xocl", read_error_node(kernel(), folder() + "/xocl_errors", parse_xocl_errors));
    return log;
  }
  Readiness readiness() override {
    Readiness readiness{.driver = "xocl",
                        .driver_version = first_line_of(kernel(), "/sys/module/xocl/version"),
                        .xclbin_uuid = first_line_of(kernel(), folder() + "/xclbinuuid"),
                        .unlisted = no_way_to_array().problem,
                        .obstacles = {no_way_to_array()}};
    readiness.obstacles.front().blocks.push_back(Ability::kernel_log);
    return readiness;
  }
  std::optional<Clock> clock() override { return std::nullopt; }
  std::optional<LoadedDesign> loaded_design() override { return std::nullopt; }

  bool is_gated(Tile /*tile*/) override { refuse(); }
  std::uint32_t read(Tile /*tile*/, Offset /*offset*/) override { refuse(); }
  void mask_write(Tile /*tile*/, Offset /*offset*/, std::uint32_t /*mask*/, std::uint32_t /*value*/) override {
    refuse();
  }
  void read_memory(Tile /*tile*/, Offset /*offset*/, std::span<char> /*bytes*/) override { refuse(); }
  std::optional<Resource> reserve(Unit /*unit*/, ResourceKind /*kind*/) override { refuse(); }
  std::optional<std::uint8_t> reserve_broadcast(std::span<const Unit> /*units*/) override { refuse(); }
  void free(Resource /*resource*/) override { refuse(); }
  BufferId create_buffer(std::uint64_t /*bytes*/) override { refuse(); }
  SharedSource open_buffer(BufferId /*buffer*/) override { refuse(); }
  void release_buffer(BufferId /*buffer*/) override { refuse(); }
  void write_descriptor(Tile /*tile*/, std::uint8_t /*index*/, const Descriptor& /*descriptor*/,
                        BufferId /*buffer*/) override {
    refuse();
  }

 private:
  void begin_step() override { refuse(); }
  void end_step() noexcept override {}

  [[noreturn]] static void refuse() { throw Blocked(no_way_to_array()); }
  [[nodiscard]] std::string folder() const { return "/sys/bus/pci/devices/" + id(); }
};

}  // namespace

std::unique_ptr<BoardDevice> xocl_device(Kernel& kernel, std::string bdf) {
  return std::make_unique<XoclDevice>(kernel, std::move(bdf));
}

}  // namespace aieutil::boards
