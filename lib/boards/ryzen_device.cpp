// A Ryzen AI NPU. Its firmware owns the array, so a "design" is one application's context, and registers are
// messages to the firmware where the driver offers them at all.
#include <algorithm>
#include <bit>

#include "arch/module_registers.hpp"
#include "base/text.hpp"
#include "boards/busy_time.hpp"
#include "boards/discovery.hpp"
#include "boards/error_nodes.hpp"
#include "boards/live_log.hpp"
#include "boards/npu_contexts.hpp"
#include "boards/xdna_node.hpp"
#include "driver/reservations.hpp"

namespace aieutil::boards {
namespace {

struct RyzenPart {
  std::uint64_t pci_device;
  std::string_view board;
  /// Phoenix firmware reads the same message with another layout, and hits the wrong tile.
  bool has_tile_access;
  /// Whatever a context asks for; contexts then take turns.
  bool gives_whole_array = false;
};
constexpr std::array ryzen_parts{
    RyzenPart{.pci_device = 0x1502, .board = "npu1", .has_tile_access = false},
    RyzenPart{.pci_device = 0x17F0, .board = "npu2", .has_tile_access = true, .gives_whole_array = true}};

constexpr const char* through_the_application =
    "write the plan as a transaction with 'aieutil configure --dry-run -f transaction -o FILE', have the application "
    "run it, and decode the buffer that it saves with 'aieutil examine -i FILE'";

Obstacle no_tile_access(std::string problem) {
  return {.blocks = {Ability::counters}, .problem = std::move(problem), .remedy = through_the_application};
}

Obstacle no_ryzen_trace() {
  return {.blocks = {Ability::trace},
          .problem = "on Ryzen AI only the application itself can give the array a trace buffer",
          .remedy = through_the_application};
}

Obstacle needs_root(std::string problem = "amdxdna lets only root write registers") {
  return {.blocks = {Ability::counters}, .problem = std::move(problem), .remedy = "run as root"};
}

[[noreturn]] void refuse_access(SystemResult result, std::string_view verb, Tile tile, Offset offset) {
  if (result.error == ENOENT)
    throw DesignGone("the application's context has ended, and the configuration is gone with it");
  if (result.error == EACCES) throw Blocked(needs_root());
  if (result.error == EOPNOTSUPP) throw Blocked(no_tile_access(fmt::format("this driver cannot {} registers", verb)));
  const Error plain =
      system_error(fmt::format("cannot {} {:#x} of tile {}", verb, offset.value, to_string(tile)), result.error);
  const bool silent = result.error == ETIME || result.error == ENODEV;
  throw Error("{}{}", plain.what(), silent ? "; the firmware has stopped answering, and amdxdna must be reloaded" : "");
}

class RyzenDevice final : public BoardDevice {
 public:
  RyzenDevice(Kernel& kernel, std::string bdf, std::string accel_node)
      : BoardDevice(kernel, std::move(bdf)), accel_node_(std::move(accel_node)) {}

  DeviceInfo info() override {
    return {.id = id(), .name = attribute("vbnv").value_or("RyzenAI"), .geometry = geometry()};
  }
  std::optional<Clock> clock() override;
  std::optional<LoadedDesign> loaded_design() override;
  bool is_gated(Tile tile) override;
  ErrorLog error_log() override;
  std::optional<JobCounts> jobs() override {
    const std::vector<HardwareContext> all = node().contexts();
    return jobs_of(require_context(all), all);
  }
  Readiness readiness() override;
  std::unique_ptr<DriverCalls> application_calls(const SectionFinder& /*find_section*/) override {
    return xdna_calls(node(), known_geometry());
  }

  bool keep_timeout_dumps() override;
  SharedSource take_core_dump() override {
    return memory_source("the driver's core dump", node().core_dump(require_context(node().contexts())));
  }

  std::uint32_t read(Tile tile, Offset offset) override;
  void write(Tile tile, Offset offset, std::uint32_t value) override;
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override {
    if (mask == 0) return;
    require_tile_writes();
    write(tile, offset, mask == UINT32_MAX ? value : (read(tile, offset) & ~mask) | (value & mask));
  }
  void read_memory(Tile tile, Offset offset, std::span<char> bytes) override;

  // The driver has no resource manager, so these last only as long as the command. The caller's look at the registers
  // is what keeps it off the application's counters.
  std::optional<Resource> reserve(Unit unit, ResourceKind kind) override {
    require_tile_writes();
    return reserved_.reserve(known_geometry(), unit, kind);
  }
  std::optional<std::uint8_t> reserve_broadcast(std::span<const Unit> units) override {
    require_tile_writes();
    return reserved_.reserve_broadcast(known_geometry(), units);
  }
  void free(Resource resource) override { reserved_.free(resource); }

  BufferId create_buffer(std::uint64_t /*bytes*/) override { throw Blocked(no_ryzen_trace()); }
  SharedSource open_buffer(BufferId /*buffer*/) override { throw Blocked(no_ryzen_trace()); }
  void release_buffer(BufferId /*buffer*/) override {}
  void write_descriptor(Tile /*tile*/, std::uint8_t /*index*/, const Descriptor& /*descriptor*/,
                        BufferId /*buffer*/) override {
    throw Blocked(no_ryzen_trace());
  }

 private:
  /// The hardware context in use: the first one that this command reported or accessed.
  void meet(const std::vector<HardwareContext>& chosen);
  /// That context as it is among `all`. Throws `DesignGone` if it is not.
  HardwareContext require_context(const std::vector<HardwareContext>& all);
  void check_access(SystemResult result, std::string_view verb, Tile tile, Offset offset);
  void forget_design() override {
    met_.reset();
    lack_.reset();
    reserved_ = {};
  }
  /// This file says that we turned the driver's dumps on, so that a later command can undo what a killed one left.
  [[nodiscard]] std::string dumps_mark() const { return state_name({}, "dumps"); }
  void release_leftovers() override;
  void begin_step() override;
  void end_step() noexcept override {
    if (--steps_ == 0) status_.reset();
  }

  [[nodiscard]] std::string attribute_path(std::string_view name) const {
    return fmt::format("/sys/class/accel/{}/device/{}", accel_node_, name);
  }
  [[nodiscard]] std::optional<std::string> attribute(std::string_view name) const {
    return first_line_of(kernel(), attribute_path(name));
  }
  const RyzenPart* part();
  std::optional<Geometry> geometry() {
    return part() == nullptr ? std::nullopt : std::optional(find_board(part()->board)->geometry);
  }
  Geometry known_geometry();
  [[nodiscard]] std::string node_path() const { return "/dev/accel/" + accel_node_; }
  XdnaNode& node() {
    if (!node_) node_.emplace(kernel(), node_path());
    return *node_;
  }
  const ArrayStatus& status();
  /// Why registers cannot be read. It goes by the part and the driver's version, then by a trial read in `context`.
  std::optional<Obstacle> find_lack_of_tile_access(const HardwareContext* context);
  /// The same, once, for the context that the steps are in.
  const std::optional<Obstacle>& lack_of_tile_access() {
    if (!lack_) lack_.emplace(find_lack_of_tile_access(&*met_));
    return *lack_;
  }
  void require_tile_writes();
  void require_in_step(Tile tile, Offset offset, std::size_t bytes);
  void add_driver_facts(Readiness& readiness);

  std::string accel_node_;
  const RyzenPart* part_ = nullptr;
  std::optional<XdnaNode> node_;
  /// The hardware context in use, and whether the user's choice matched others too.
  std::optional<HardwareContext> met_;
  bool is_one_of_several_ = false;
  std::optional<std::optional<Obstacle>> lack_;
  /// Taken once in a step.
  std::optional<ArrayStatus> status_;
  unsigned steps_ = 0;
  Reservations reserved_;
};

const RyzenPart* RyzenDevice::part() {
  if (part_ != nullptr) return part_;
  const std::optional<std::uint64_t> device =
      parse_unsigned(trim(node_text(kernel(), attribute_path("device")).value_or("")));
  for (const RyzenPart& known : ryzen_parts) {
    if (known.pci_device == device) part_ = &known;
  }
  return part_;
}

Geometry RyzenDevice::known_geometry() {
  if (const std::optional<Geometry> known = geometry()) return *known;
  throw Blocked(no_registers(fmt::format("aieutil has no tables for the NPU {}", attribute("device").value_or("")),
                             "only errors can be reported; Phoenix, Hawk Point, Strix and Krackan are supported"));
}

std::optional<Clock> RyzenDevice::clock() {
  if (!kernel().is_live()) return std::nullopt;
  for (const NamedClock& clock : node().clocks()) {
    if (clock.name == "H Clock") return Clock{.rate = Megahertz(clock.megahertz), .source = "device (H Clock)"};
  }
  return std::nullopt;
}

std::optional<LoadedDesign> RyzenDevice::loaded_design() {
  if (!kernel().is_live()) return std::nullopt;
  const std::vector<HardwareContext> all = node().contexts();
  const std::vector<HardwareContext> chosen = chosen_contexts(all, choice_);
  if (chosen.empty()) return std::nullopt;
  meet(chosen);
  const HardwareContext& context = chosen.front();
  // After 5 s of idleness the driver powers the NPU down, and later makes each context anew under the same ids. The
  // query above has woken it, so the time that it has slept stands still.
  const std::string slept(trim(node_text(kernel(), attribute_path("power/runtime_suspended_time")).value_or("")));
  LoadedDesign design{.identity = fmt::format("{}/{}/{}/{}/{}", boot_id(kernel()), context.pid, context.id,
                                              context.partition.first.value, slept),
                      .partition = context.partition,
                      .notes = notes_on_sharing(context, all, is_one_of_several_)};
  if (choice_.context->columns != 0) {
    design.partition.width = choice_.context->columns;
  } else if (part() != nullptr && part()->gives_whole_array && context.partition == geometry()->whole_array()) {
    design.note_without_file =
        "this NPU gives every context all its columns, so those beyond the design's own are shown too; give its "
        "xclbin with --design";
  }
  return design;
}

void RyzenDevice::meet(const std::vector<HardwareContext>& chosen) {
  if (met_) return;
  met_ = chosen.front();
  is_one_of_several_ = chosen.size() > 1;
  if (!choice_.context) choice_.context = {.pid = met_->pid, .id = met_->id};
}

HardwareContext RyzenDevice::require_context(const std::vector<HardwareContext>& all) {
  const std::vector<HardwareContext> chosen = chosen_contexts(all, choice_);
  if (met_ && (chosen.empty() || chosen.front().partition != met_->partition))
    throw DesignGone("the context of process {} has ended or moved, and the configuration is gone with it", met_->pid);
  if (chosen.empty()) throw Blocked(no_chosen_context(choice_));
  meet(chosen);
  return chosen.front();
}

void RyzenDevice::check_access(SystemResult result, std::string_view verb, Tile tile, Offset offset) {
  if (result) return;
  // The legacy driver has no error of its own for a context that has ended.
  if (result.error == EINVAL) require_context(node().contexts());
  refuse_access(result, verb, tile, offset);
}

bool RyzenDevice::keep_timeout_dumps() {
  if (part() == nullptr || !part()->has_tile_access) return false;
  const std::optional<bool> is_on = node().dumps_at_timeout();
  if (is_on != false) return is_on.has_value();
  kernel().state_folder().replace(dumps_mark(), "");
  if (node().set_dumps_at_timeout(true)) return true;
  kernel().state_folder().remove(dumps_mark());
  return false;
}

void RyzenDevice::release_leftovers() {
  if (!kernel().state_folder().has(dumps_mark())) return;
  if (const SystemResult result = node().set_dumps_at_timeout(false); !result && !is_not_offered(result)) {
    throw system_error("cannot turn amdxdna's core dumps off again; run 'aieutil configure --off' as root",
                       result.error);
  }
  kernel().state_folder().remove(dumps_mark());
}

void RyzenDevice::begin_step() {
  if (steps_ == 0) {
    (void)known_geometry();
    // A listing costs the firmware a message for each context. A tile access names its context, and so needs none.
    const bool has_tile_access = lack_ && !*lack_;
    if (!has_tile_access) require_context(node().contexts());
  }
  ++steps_;
}

const ArrayStatus& RyzenDevice::status() {
  if (!status_ || steps_ == 0) status_ = node().array_status(known_geometry());
  return *status_;
}

bool RyzenDevice::is_gated(Tile tile) {
  const std::optional<LoadedDesign> design = steps_ == 0 ? loaded_design() : LoadedDesign{.partition = met_->partition};
  return !design || !design->partition.locate(tile.column);
}

std::optional<Obstacle> RyzenDevice::find_lack_of_tile_access(const HardwareContext* context) {
  const Offset timer = registers_of(known_geometry().generation, Module::interface).timer_low();
  if (!part()->has_tile_access)
    return no_tile_access("the firmware of Phoenix and Hawk Point gives no register access");
  if (node().version() < abi::xdna_with_tile_access) {
    return no_tile_access(fmt::format("amdxdna {} has no tile read and write, which AMD's driver package 1.8 adds",
                                      to_string(node().version())));
  }
  if (context == nullptr) return std::nullopt;
  const Tile tile{.column = context->partition.first};
  std::array<char, 4> word{};
  const SystemResult probe = node().read_tile(*context, tile, timer, word, false);
  if (is_not_offered(probe)) {
    require_context(node().contexts());
    return no_tile_access(
        "this driver or its firmware has no tile read and write (the driver must be AMD's package 1.8 or later, and "
        "the firmware needs protocol 6.24)");
  }
  if (probe.error == EPERM) return needs_root(fmt::format("process {} belongs to another user", context->pid));
  check_access(probe, "read", tile, timer);
  return std::nullopt;
}

// A request that the firmware does not answer takes the NPU away from every user, so nothing doubtful is sent.
void RyzenDevice::require_in_step(Tile tile, Offset offset, std::size_t bytes) {
  if (steps_ == 0) throw Error("the array was accessed outside a step");
  const Geometry shape = known_geometry();
  if (!shape.contains(tile) || offset.value % 4 != 0 || offset.value + bytes > std::uint64_t{1} << shape.row_shift()) {
    throw Error("the array has no address {:#x} in tile {}", offset.value, to_string(tile));
  }
}

std::uint32_t RyzenDevice::read(Tile tile, Offset offset) {
  std::array<char, 4> word{};
  require_in_step(tile, offset, word.size());
  if (const std::optional<Obstacle>& lack = lack_of_tile_access()) {
    if (const std::optional<std::uint32_t> value = status().read(tile, offset)) return *value;
    throw Blocked(*lack);
  }
  check_access(node().read_tile(*met_, tile, offset, word, false), "read", tile, offset);
  return std::bit_cast<std::uint32_t>(word);
}

void RyzenDevice::read_memory(Tile tile, Offset offset, std::span<char> bytes) {
  const std::uint32_t lead = offset.value % 4;
  const Offset start{offset.value - lead};
  std::string words((lead + bytes.size() + 3) / 4 * 4, '\0');
  require_in_step(tile, start, words.size());
  if (const std::optional<Obstacle>& lack = lack_of_tile_access()) throw Blocked(*lack);
  if (start.value + words.size() > known_geometry().data_memory_bytes(known_geometry().kind_of(tile))) {
    throw Error("{} at {:#x} pass the end of the memory of tile {}", format_bytes(bytes.size()), offset.value,
                to_string(tile));
  }
  check_access(node().read_tile(*met_, tile, start, words, true), "read", tile, start);
  words.copy(bytes.data(), bytes.size(), lead);
}

void RyzenDevice::require_tile_writes() {
  require_in_step({}, {}, 0);
  if (const std::optional<Obstacle>& lack = lack_of_tile_access()) throw Blocked(*lack);
  if (is_one_of_several_) throw Blocked(several_chosen_contexts());
}

void RyzenDevice::write(Tile tile, Offset offset, std::uint32_t value) {
  require_in_step(tile, offset, sizeof value);
  require_tile_writes();
  check_access(node().write_tile(*met_, tile, offset, value), "write", tile, offset);
}

ErrorLog RyzenDevice::error_log() {
  ErrorLog log = read_live_log(kernel(), Platform::ryzen_ai);
  if (!kernel().is_live()) return log;
  // A query gives nothing if there is nothing to ask.
  const auto ask = [&](const std::string& source, auto query) {
    try {
      if (std::optional<std::vector<ErrorRecord>> records = query()) add_source(log, source, {std::move(*records)});
    } catch (const Error& error) {
      add_source(log, source, {.problem = error.what()});
    }
  };
  ask("amdxdna", [&] { return node().errors(); });
  ask("array status", [&]() -> std::optional<std::vector<ErrorRecord>> {
    if (!node_ || !geometry() || node().contexts().empty()) return std::nullopt;
    return status().errors();
  });
  return log;
}

void RyzenDevice::add_driver_facts(Readiness& readiness) {
  readiness.driver_version = to_string(node().version());
  readiness.clocks = node().clocks();
  readiness.contexts = node().contexts();
  readiness.unlisted.reset();
  for (HardwareContext& context : readiness.contexts) context.busy = busy_time_of(kernel(), context.pid, node_path());
  readiness.column_loads = node().column_loads();
  const std::vector<HardwareContext> chosen = chosen_contexts(readiness.contexts, choice_);
  if (!chosen.empty()) meet(chosen);
  std::optional<Obstacle> lack = chosen.empty() ? find_lack_of_tile_access(nullptr) : lack_of_tile_access();
  if (!lack && kernel().machine().is_root == false) lack = needs_root();
  if (lack) readiness.obstacles.push_back(*lack);
  if (chosen.empty()) throw Blocked(no_chosen_context(choice_));
  if (is_one_of_several_) readiness.obstacles.push_back(several_chosen_contexts());
}

Readiness RyzenDevice::readiness() {
  Readiness readiness{
      .driver = "amdxdna", .firmware_version = attribute("fw_version"), .obstacles = {no_ryzen_trace()}};
  readiness.unlisted = "";
  bool driver_keeps_errors = false;
  try {
    driver_keeps_errors = node().errors().has_value();
    add_driver_facts(readiness);
  } catch (const Blocked& blocked) {
    readiness.obstacles.push_back(blocked.obstacle());
  } catch (const Error& error) {
    readiness.obstacles.push_back(no_registers(error.what(), "see the kernel log"));
  }
  if (readiness.unlisted) readiness.unlisted = Blocked(readiness.obstacles.back()).what();
  // XRT locks a heap of this size for each application, and takes a refusal for the lack of a device.
  constexpr std::uint64_t application_heap = 64 << 20;
  const MachineFacts machine = kernel().machine();
  if (machine.is_root == false && machine.locked_memory_limit.value_or(UINT64_MAX) < application_heap) {
    readiness.obstacles.push_back(
        {.problem = fmt::format("the locked-memory limit is {}, and an NPU application locks {} or more",
                                format_bytes(*machine.locked_memory_limit), format_bytes(application_heap)),
         .remedy = "add '* - memlock unlimited' to /etc/security/limits.conf and log in again"});
  }
  add_common_obstacles(readiness);
  if (!driver_keeps_errors && !readiness.can(Ability::tile_status) && !readiness.can(Ability::kernel_log)) {
    std::ranges::find(readiness.obstacles, std::vector{Ability::kernel_log}, &Obstacle::blocks)
        ->blocks.push_back(Ability::errors);
  }
  return readiness;
}

}  // namespace

std::unique_ptr<BoardDevice> ryzen_device(Kernel& kernel, std::string bdf, std::string accel_node) {
  return std::make_unique<RyzenDevice>(kernel, std::move(bdf), std::move(accel_node));
}

}  // namespace aieutil::boards
