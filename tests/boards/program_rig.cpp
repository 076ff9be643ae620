#include "boards/program_rig.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>

#include "base/text.hpp"
#include "support/packed_bytes.hpp"

namespace aieutil::testing {

std::string program_path(bool is_static) {
  static const Shell shell;
  std::string path = shell.path_of(is_static ? "static" : "program");
  if (std::filesystem::exists(path)) return path;
  const std::string sources = shell_word(source_path("tests/boards/program"));
  const std::string compile = "cc -Wall -Wextra -Werror -I " + shell_word(source_path("lib/handshake/include"));
  shell.ok(is_static ? fmt::format("{0} -static {1}/*.c -o static", compile, sources)
                     : fmt::format(
                           "{0} -shared -fPIC {1}/driver.c -o driver.so && {0} {1}/program.c $PWD/driver.so -o program",
                           compile, sources));
  return path;
}

ProgramRig::ProgramRig(FakeKernel& kernel, std::string driver)
    : console(kernel),
      kernel_(kernel),
      driver_(std::move(driver)),
      listener_(console.path_of("kernel"), SOCK_SEQPACKET) {
  kernel.let_others_run = [this](bool sleeping) { serve(sleeping); };
}

void ProgramRig::serve(bool sleeping) {
  if (sleeping) ::usleep(200);
  FileDescriptor accepted = listener_.accept();
  if (!accepted) return;
  const auto caller = std::make_shared<FileDescriptor>(std::move(accepted));
  std::string message(256, '\0');
  message.resize(static_cast<std::size_t>(std::max<ssize_t>(::read(caller->get(), message.data(), message.size()), 0)));
  const std::vector<std::string_view> parts = split(message, ':');
  if (parts.size() < 3) return;
  const Step step{.pid = static_cast<std::int64_t>(*parse_unsigned(parts[0])),
                  .handle = static_cast<std::int64_t>(*parse_unsigned(parts[1])),
                  .name = std::string(parts[2]),
                  .value = std::filesystem::path(parts.back()).filename()};
  if (step.name == "cue") on_cue();
  const SystemResult result = step.name == "cue" ? SystemResult{} : carry_out(step);
  const auto answer = [caller, value = result ? static_cast<int>(result.value) : -result.error] {
    ::send(caller->get(), &value, sizeof value, MSG_NOSIGNAL);
  };
  step.name == "run" ? kernel_.after(milliseconds(3), answer) : answer();
}

Outcome ProgramRig::record(std::string_view steps, std::string_view flags) {
  std::vector<std::string> words{"record -o ~/c", settings, std::string(flags), "--", launcher, program_path(is_static),
                                 "~/kernel",      driver_};
  for (const std::string_view step : split(steps, ' ')) {
    const std::size_t colon = step.find(':');
    const bool names_file = colon != step.npos && std::filesystem::exists(console.path_of(step.substr(colon + 1)));
    words.push_back(names_file ? fmt::format("{}:{}", step.substr(0, colon), console.path_of(step.substr(colon + 1)))
                               : std::string(step));
  }
  std::erase(words, "");
  return console.run(join(words, " "));
}

std::string ProgramRig::captured(std::string_view path, unsigned design) const {
  return console.pick(design == 1 ? "examine -i ~/c" : fmt::format("examine -i ~/c/design-{}", design), path);
}

std::string ProgramRig::bytes_by_design() const {
  std::vector<std::string> counts;
  for (unsigned design = 1; design == 1 || std::filesystem::exists(console.path_of(fmt::format("c/design-{}", design)));
       ++design) {
    const std::string folder = design == 1 ? "c" : fmt::format("c/design-{}", design);
    const std::string metrics = console.pick("examine -r profile -i ~/" + folder, "profile.tiles.metrics");
    constexpr std::string_view key = R"("bytes":)";
    const std::size_t start = metrics.find(key) + key.size();
    const bool is_complete =
        read_file(console.path_of(folder + "/capture.json")).find(R"("complete": true)") != std::string::npos;
    counts.push_back(metrics.substr(start, metrics.find_first_of(",}", start) - start) + (is_complete ? "" : "!"));
  }
  return join(counts, " ");
}

std::string xclbin_file(const FakeXclbin& xclbin, const std::map<std::uint32_t, std::string>& sections) {
  std::string bytes("xclbin2\0", 8);
  bytes.resize(416);
  bytes[334] = xclbin.is_array_only ? 1 : 0;
  std::string digits = xclbin.uuid;
  std::erase(digits, '-');
  for (std::size_t at = 0; at < digits.size(); at += 2)
    bytes += packed(1, {*parse_unsigned("0x" + digits.substr(at, 2))});
  bytes += packed(8, {0, 0, sections.size()});
  std::string contents;
  for (const auto& [kind, section] : sections) {
    bytes += packed(8, {kind, 0, 0, 456 + 40 * sections.size() + contents.size(), section.size()});
    contents += section;
  }
  bytes += contents;
  return bytes.replace(304, 8, packed(8, {bytes.size()}));
}

VersalRig::VersalRig(VersalRelease release)
    : VersalBoard{FakeVersal(release)}, ProgramRig(board.kernel, release.zocl_minor < 18 ? "old-zocl" : "zocl") {
  board.graph_runs = false;
  settings =
      "--set profile.tile_based_interface_tile_metrics=all:input_throughputs "
      "--set trace.tile_based_aie_tile_metrics=all:functions --set buffer_size=64K";
  add_xclbin("a", 4);
  add_xclbin("b", 8);
  add_xclbin("graph", 2, {.has_logic = false, .is_array_only = true});
  // Nothing of ours may be left for a load to wipe: a DMA could go on writing to a buffer that has been freed.
  board.on_teardown = [this](FakePartition& partition) {
    if (!is_static && launcher.empty() && partition.attachments() + partition.reservations.size() != 0)
      board.kernel.violations.emplace_back("a design went while it was configured");
  };
}

void VersalRig::add_xclbin(const std::string& name, std::uint64_t iterations, FakeXclbin xclbin) {
  xclbin.uuid = numbered_uuid(static_cast<unsigned>(xclbins_.size() + 1));
  const auto design = one_kernel("vek280", iterations).set("trace_port", trace_port).load();
  std::map<std::uint32_t, std::string> sections{{25, design->loaded_design()->metadata}};
  if (xclbin.has_logic) sections[8] = packed(8, {0});
  if (xclbin.has_logic) sections[9] = FakeVersal::debug_layout_of(*design);
  console.write(name, xclbin_file(xclbin, sections));
  xclbins_[name] = {iterations, xclbin};
}

SystemResult VersalRig::carry_out(const Step& step) {
  if (step.name == "take") return board.has_partition() ? SystemResult{} : failure(ENODEV);
  if (step.name == "junk") return failure(EFAULT);
  const auto result_from = [](int error) { return error == 0 ? SystemResult{} : failure(error); };
  if (step.name == "end") return result_from(board.end_context(step.handle));
  if (step.name == "reset") return result_from(board.reset(step.handle));
  board.graph_runs = step.name == "run";
  if (step.name == "run") return {};
  const auto& [iterations, xclbin] = xclbins_.at(step.value);
  auto design = one_kernel("vek280", iterations).set("trace_port", trace_port).load();
  if (step.name == "context") return board.create_context(std::move(design), xclbin);
  return result_from(board.load(std::move(design), xclbin, step.name != "load"));
}

RyzenRig::RyzenRig() : ProgramRig(laptop.kernel, "amdxdna") {
  laptop.contexts.clear();
  laptop.graph_runs = false;
  console.write("design.json", laptop.silicon().loaded_design()->metadata);
  settings = "--design ~/design.json --set profile.tile_based_interface_tile_metrics=all:input_throughputs";
}

SystemResult RyzenRig::carry_out(const Step& step) {
  if (step.name == "run") laptop.graph_runs = true;
  if (step.name == "end")
    std::erase_if(laptop.contexts, [&](const auto& context) { return context.id == step.handle; });
  if (step.name != "context") return {};
  if (std::ranges::none_of(laptop.contexts, [&](const auto& context) { return context.pid == step.pid; })) {
    laptop.remake(design ? design() : one_kernel("npu2", std::uint64_t{4} << last_id_).load());
    laptop.graph_runs = false;
  }
  laptop.contexts.push_back(
      {.pid = step.pid, .id = ++last_id_, .partition = find_board("npu2")->geometry.whole_array()});
  return {.value = last_id_};
}

}  // namespace aieutil::testing
