#include <sys/stat.h>

#include "base/json.hpp"
#include "boards/versal_sysfs.hpp"
#include "boards/workbench.hpp"
#include "measure/readings/readings.hpp"
#include "model/platform.hpp"
#include "render/reports/machine.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::testing {
namespace {

std::vector<std::string> ids_under(const ScratchFolder& root) {
  const auto kernel = boards::sysroot_kernel(root.path());
  std::vector<std::string> ids;
  for (const auto& device : boards::discover(*kernel)) ids.push_back(device->id());
  return ids;
}

template <typename Report>
std::string page_of(const Report& report) {
  StringOutput output;
  TerminalPage page(output, {});
  print(report, page);
  return output.text();
}

}  // namespace

TEST_CASE("an error node alone makes a device, and a graphics card or another accelerator does not") {
  const ScratchFolder root;
  root.write("sys/class/drm/renderD128/device/vendor", "0x1002\n");
  root.write("sys/class/accel/accel0/device/vendor", "0x8086\n");
  root.write("sys/bus/pci/devices/0000:17:00.0/vendor", "0x10ee\n");
  CHECK(ids_under(root).empty());
  root.write("sys/bus/pci/devices/0000:17:00.1/xocl_errors", "");
  root.write("sys/class/drm/renderD129/device/errors", "");
  root.write("sys/class/accel/accel1/device/vendor", "0x1022\n");
  root.write("sys/class/accel/accel1/device/uevent", "DRIVER=amdxdna\nPCI_SLOT_NAME=0000:05:00.1\n");
  CHECK(ids_under(root) == std::vector<std::string>{"0000:00:00.0", "0000:05:00.1", "0000:17:00.1"});
}

TEST_CASE("discovery opens no device") {
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  board.kernel.add_device("/dev/dri/renderD128",
                          [&] { return board.kernel.violations.emplace_back("opened"), nullptr; });
  CHECK(only_device(board.kernel)->info().geometry.has_value());
}

TEST_CASE("a BDF is taken as xbutil takes it") {
  for (const char* text : {"0000:00:00.0", "00:00.0", "0000:00.0", "0:0", "0:0:0"})
    CHECK(boards::bdf_matches(text, "0000:00:00.0"));
  for (const char* text : {"C5:00.1", "c5:0", "0000:c5:00"}) CHECK(boards::bdf_matches(text, "0000:c5:00.1"));
  for (const char* text : {"c5:00.0", "1:c5:00.1", "c5:1"}) CHECK_FALSE(boards::bdf_matches(text, "0000:c5:00.1"));
  for (const char* text : {"", "0", "xx:yy", "0:", "0:0.", "0:0:0:0", "0:0.0.0", "-1:0"})
    CHECK_FALSE(boards::is_bdf(text));
}

TEST_CASE("a saved tree gives geometry, clock and design, and never a device or a pipe") {
  const ScratchFolder root;
  root.write("sys/class/aie/aieaperture_0_17/hardware_info",
             "generation: aieml\ntotal_cols: 17\ntotal_rows: 4\nshim_tile: start row: 0, num_rows: 1\n"
             "memory_tile: start row: 1, num_rows: 1\naie_tile: start row: 2, num_rows: 2\n");
  root.write("sys/class/aie/aiepart_0_17/current_freq", "1149999989\n");
  root.write("sys/class/drm/renderD128/device/aie_metadata", "{}");
  root.write("dev/dri/renderD128", "");
  REQUIRE(::mkfifo(root.path_of("dev/kmsg").c_str(), 0600) == 0);
  const auto kernel = boards::sysroot_kernel(root.path());
  const auto device = only_device(*kernel);
  CHECK(device->info().name == "edge");
  CHECK(device->info().geometry == Geometry{.columns = 17, .rows = 4, .memory_rows = 1});
  CHECK(device->clock()->rate.value == doctest::Approx(1149.999989));
  CHECK(device->loaded_design()->metadata == "{}");
  CHECK(device->error_log().sources.front().problem.value() == Containing{"dev/kmsg: No such device"});
  CHECK(error_from([&] { DeviceStep{*device}; }) == Containing{"--sysroot gives saved files"});
  CHECK(error_from([&] { (void)boards::sysroot_kernel(root.path_of("nowhere")); }) == Containing{"No such file"});
}

TEST_CASE("hardware_info of a real VEK280 gives its shape, and an unknown generation gives none") {
  CHECK(boards::parse_hardware_info("generation: invalid\ntotal_cols: 36\ntotal_rows: 7\n") == std::nullopt);
  const std::optional<std::string> sample = data_path("linux-samples/hardware_info-vek280.txt");
  if (sample) CHECK(boards::parse_hardware_info(read_file(*sample)) == find_board("vek280")->geometry);
}

TEST_CASE("the host report says what each device can do and what stands in the way") {
  FakeVersal board;
  board.kernel.add_text("/proc/meminfo", "MemTotal:        8145000 kB\n");
  board.kernel.add_text("/etc/os-release", "ID=petalinux\nPRETTY_NAME=\"PetaLinux 2023.2\"\n");
  board.kernel.add_text("/proc/device-tree/model", std::string("Xilinx Versal vek280") + '\0');
  board.kernel.add_text("/sys/bus/pci/devices/0000:c5:00.1/vendor", "0x1022\n");
  board.kernel.add_text("/sys/bus/pci/devices/0000:c5:00.1/device", "0x17f0\n");
  board.kernel.deny("/dev/kmsg", EPERM);
  const auto device = only_device(board.kernel);
  const status::HostReport report = status::describe_host(
      board.kernel, {{device->info(), device->readiness()}, {{.id = "sim", .name = "vek280", .simulated = true}, {}}});
  const std::string text = page_of(report);
  for (const char* part :
       {"  Memory               : 7954 MB\n", "  Distribution         : PetaLinux 2023.2\n",
        "  Model                : Xilinx Versal vek280\n", "  zocl                 : 2.16\n",
        "  [0000:00:00.0] : xilinx_vek280_base\n  Available            : errors\n", "no AI Engine design is loaded",
        "kernel.dmesg_restrict", "[sim] : vek280 (simulated)", "the NPU at 0000:c5:00.1 has no driver"}) {
    CHECK(text == Containing{part});
  }
  const std::string json = dump_json(report_json(report));
  CHECK(json == Containing{R"("memory_bytes":"0x1f121a000")"});
  CHECK(json == Containing{R"("abilities":{"errors":true,"kernel_log":false,"tile_status":false,)"});
  CHECK(dump_json(xbutil_json(report)).find("abilities") == std::string::npos);
}

TEST_CASE("the platform report has an NPU's clocks and contexts, and survives a node that does not open") {
  FakeRyzen laptop(mainline_6_14, one_kernel("npu1").load());
  const auto describe = [&] {
    const auto device = only_device(laptop.kernel);
    return page_of(status::describe_platform(*device, device->readiness()));
  };
  for (const char* part : {"amdxdna 0.0", "AIE-ML, 5 columns", "H Clock              : 1024 MHz", "4242"}) {
    CHECK(describe() == Containing{part});
  }
  laptop.kernel.deny("/dev/accel/accel0", EACCES);
  CHECK(describe() == Containing{"cannot open /dev/accel/accel0: Permission denied"});
}

}  // namespace aieutil::testing
