#include "line/grammar.hpp"

#include <array>

#include "base/lists.hpp"

namespace aieutil::cmd {
namespace {

// clang-format off
constexpr std::array flags_for_all{
    Flag{.name = "verbose", .help = "Show every row, and the details"},
    Flag{.name = "batch", .help = "Write no escape codes and no progress bar"},
    Flag{.name = "force", .help = "Overwrite the output if it exists"},
    Flag{.name = "help", .letter = 'h', .help = "Show this help"},
    Flag{.name = "version", .help = "Show the version"},
};

constexpr Flag device_flag{.name = "device", .letter = 'd', .arity = Arity::at_most_one, .value_name = "DEVICE",
    .kind = ValueKind::device, .help = "An index, a BDF or 'sim'; optional when there is one device"};
constexpr Flag partition_flag{.name = "partition", .arity = Arity::one, .value_name = "COLUMN", .kind = ValueKind::text,
    .help = "On a board with several partitions, the one that begins at this column"};
constexpr Flag format_flag{.name = "format", .letter = 'f', .arity = Arity::one, .value_name = "FORMAT",
    .kind = ValueKind::format, .help = "The output's format"};
constexpr Flag output_flag{.name = "output", .letter = 'o', .arity = Arity::one, .value_name = "FILE",
    .kind = ValueKind::file, .help = "Write FILE, in JSON unless -f says otherwise; the text still goes to stdout"};
constexpr Flag design_flag{.name = "design", .arity = Arity::repeated, .value_name = "PATH", .kind = ValueKind::file,
    .help = "The build folder, or a file such as the xclbin, MLIR or insts.bin; may be repeated"};
constexpr Flag board_flag{.name = "board", .arity = Arity::one, .value_name = "NAME", .kind = ValueKind::board,
    .help = "vck190, vek280, vek385, npu1, npu2 or a part number: the tables to use when the input does not say"};
constexpr Flag clock_flag{.name = "clock", .arity = Arity::one, .value_name = "MHZ", .kind = ValueKind::text,
    .help = "The array's clock; with none known, reports give cycles only"};
constexpr Flag events_flag{.name = "events", .arity = Arity::one, .value_name = "A,B,...", .kind = ValueKind::event,
    .help = "Slot names for a trace that has no design"};
constexpr Flag sysroot_flag{.name = "sysroot", .arity = Arity::one, .value_name = "DIR", .kind = ValueKind::folder,
    .help = "Read sys/, proc/ and dev/kmsg under DIR, and open no real device"};
constexpr Flag ini_flag{.name = "ini", .arity = Arity::one, .value_name = "FILE", .kind = ValueKind::file,
    .help = "The xrt.ini to read, instead of the one that XRT would find"};
constexpr Flag set_flag{.name = "set", .arity = Arity::repeated, .value_name = "KEY=VALUE", .kind = ValueKind::setting,
    .help = "One ini setting, which overrides the file and needs none"};
constexpr Flag route_flag{.name = "route", .help = "On a board, lay trace routes through unused ports where none are compiled in"};
constexpr Flag sync_flag{.name = "sync-timers", .help = "Zero all tile timers together; the application reads the same timers"};

std::vector<Command> command_table() {
  return {
      {.name = "examine",
       .summary = "Report on a device, a capture or other files",
       .flags = {
           device_flag, partition_flag,
           {.name = "input", .letter = 'i', .arity = Arity::many, .value_name = "FILE", .kind = ValueKind::file,
            .help = "A capture, trace, kernel log, XRT profile CSV, timestamp log, host trace, status file or core dump; - is stdin"},
           {.name = "report", .letter = 'r', .arity = Arity::many, .value_name = "REPORT", .kind = ValueKind::report,
            .help = "The reports to make; by default host, or what the input holds"},
           format_flag, output_flag,
           {.name = "check", .help = "Exit with status 3 on errors, incomplete readings or a deadlock"},
           {.name = "watch", .arity = Arity::one, .value_name = "SECONDS", .kind = ValueKind::text,
            .help = "Report again after each such window: text is redrawn, JSON comes a line at a time"},
           {.name = "duration", .arity = Arity::one, .value_name = "SECONDS", .kind = ValueKind::text,
            .help = "Poll for this long and report that window alone; with --watch, stop after it"},
           {.name = "tile", .arity = Arity::repeated, .value_name = "C,R[:C,R]", .kind = ValueKind::text,
            .help = "Only this tile or box of tiles, by array column and absolute row"},
           {.name = "since", .arity = Arity::one, .value_name = "TIME", .kind = ValueKind::text,
            .help = "Only errors after this: 10s, a date, or 'load' for the present design"},
           {.name = "cycles", .arity = Arity::one, .value_name = "FROM:TO", .kind = ValueKind::text,
            .help = "Only this range of a trace's cycles; either end may be left out"},
           {.name = "map", .arity = Arity::one, .value_name = "METRIC", .kind = ValueKind::map_metric,
            .help = "Draw the array shaded by a metric, with errors marked"},
           {.name = "names", .arity = Arity::one, .value_name = "FILE", .kind = ValueKind::file,
            .help = "Names for timestamp ids"},
           {.name = "between", .arity = Arity::repeated, .value_name = "A,B", .kind = ValueKind::text,
            .help = "Timestamp spans from id A to id B, instead of from an id to itself"},
           {.name = "macs", .arity = Arity::repeated, .value_name = "[KERNEL=]COUNT:TYPE", .kind = ValueKind::text,
            .help = "Multiply-accumulates in one traced region, such as 131072:bf16"},
           design_flag, board_flag, events_flag, clock_flag, sysroot_flag},
       .formats = {"text", "json", "JSON-2020.2", "html", "csv", "prometheus", "perfetto", "chrome", "vcd", "intervals",
                   "dot"},
       .examples = {"aieutil examine -r error trace profile -d 0",
                    "aieutil examine -r profile --duration 2 -f json | jq '.devices[0].profile.tiles'",
                    "aieutil examine -i trace.txt --design aie.mlir -f perfetto -o trace.pftrace",
                    "aieutil examine -i run.capture -f html -o run.html",
                    "aieutil examine -i run.capture -r bottleneck"}},
      {.name = "configure",
       .summary = "Set up counters and trace units as an xrt.ini says",
       .operands = {{.name = "PART", .required = false, .kind = ValueKind::choice, .choices = {"trace", "profile"}}},
       .flags = {
           device_flag, partition_flag, ini_flag, set_flag, design_flag, board_flag, clock_flag,
           {.name = "dry-run", .help = "Print the plan and change nothing; with --design or --board no device is needed"},
           route_flag, sync_flag,
           {.name = "show", .help = "Print what is in force"},
           {.name = "off", .help = "Take the configuration off and restore what was there"},
           format_flag, output_flag, sysroot_flag},
       .formats = {"text", "json", "transaction"},
       .examples = {"aieutil configure --ini xrt.ini",
                    "aieutil configure profile --set tile_based_aie_metrics=all:stalls",
                    "aieutil configure --dry-run --ini xrt.ini --design app.xclbin --verbose",
                    "aieutil configure --off"}},
      {.name = "record",
       .summary = "Measure while a program runs, and save a capture",
       .flags = {
           device_flag, partition_flag,
           {.name = "output", .letter = 'o', .arity = Arity::one, .value_name = "CAPTURE", .kind = ValueKind::file,
            .help = "The folder to create; required"},
           ini_flag, set_flag, design_flag, clock_flag, route_flag, sync_flag,
           {.name = "duration", .arity = Arity::one, .value_name = "SECONDS", .kind = ValueKind::text,
            .help = "Stop measuring after this long"}},
       .runs_program = true,
       .examples = {"aieutil record -o run.capture -- ./host.exe app.xclbin",
                    "aieutil record -o run.capture --ini xrt.ini --duration 5",
                    "aieutil record -d sim -o run.capture"}},
      {.name = "diff",
       .summary = "Compare two captures or traces; status 3 on a regression",
       .operands = {{.name = "OLD", .kind = ValueKind::file}, {.name = "NEW", .kind = ValueKind::file}},
       .flags = {
           {.name = "threshold", .arity = Arity::one, .value_name = "PERCENT", .kind = ValueKind::text,
            .help = "How much worse counts as a regression; 5 by default"},
           {.name = "per", .arity = Arity::one, .value_name = "UNIT", .kind = ValueKind::work_unit,
            .help = "What is the same on both sides when their counts differ: run, call or word"},
           {.name = "old-design", .arity = Arity::repeated, .value_name = "PATH", .kind = ValueKind::file,
            .help = "The design of OLD alone"},
           {.name = "new-design", .arity = Arity::repeated, .value_name = "PATH", .kind = ValueKind::file,
            .help = "The design of NEW alone"},
           format_flag, output_flag, design_flag, board_flag, events_flag},
       .formats = {"text", "json", "html", "csv"},
       .examples = {"aieutil diff main.capture branch.capture", "aieutil diff old.txt new.txt --threshold 2 -f json"}},
      {.name = "check",
       .summary = "Say whether a compiled design will finish; status 3 if it hangs",
       .operands = {{.name = "PATH", .kind = ValueKind::file, .repeats = true}},
       .flags = {format_flag, output_flag, board_flag},
       .formats = {"text", "json", "html"},
       .examples = {"aieutil check build/", "aieutil check final.xclbin insts.bin -f json"}},
      {.name = "list",
       .summary = "List devices, events, metric sets or bundled workloads",
       .operands = {{.name = "WHAT", .kind = ValueKind::choice, .choices = {"devices", "events", "metrics", "workloads"}}},
       .flags = {board_flag, format_flag, output_flag, sysroot_flag},
       .formats = {"text", "json"},
       .examples = {"aieutil list devices", "aieutil list metrics --board vek280", "aieutil list events --board npu2 -f json"}},
      {.name = "sim load",
       .summary = "Create the simulator, with a workload or a compiled design",
       .operands = {{.name = "NAME_OR_PATH", .kind = ValueKind::workload, .repeats = true}},
       .flags = {{.name = "kernel-cycles", .arity = Arity::repeated, .value_name = "NAME=N", .kind = ValueKind::text,
                  .help = "The cycles of each call of a compiled design's kernel, of a core's kernels, or of all"},
                 {.name = "like", .arity = Arity::one, .value_name = "TRACE", .kind = ValueKind::file,
                  .help = "Take the kernels' cycles from the regions of a trace or a capture"},
                 board_flag},
       .examples = {"aieutil sim load pipeline", "aieutil sim load my-graph.json",
                    "aieutil sim load build/ --kernel-cycles matmul=3800"}},
      {.name = "sim run",
       .summary = "Run the workload or the design to its end or to a deadlock",
       .flags = {{.name = "cycles", .arity = Arity::one, .value_name = "N", .kind = ValueKind::text,
                  .help = "Run exactly N cycles, past the end too"},
                 {.name = "save-trace", .arity = Arity::one, .value_name = "FILE", .kind = ValueKind::file,
                  .help = "Write a compiled design's own trace as its host program would, a word to a line"}},
       .examples = {"aieutil sim run", "aieutil sim run --cycles 50000"}},
      {.name = "sim inject",
       .summary = "Raise an error event in a tile",
       .operands = {{.name = "TILE"}, {.name = "EVENT", .kind = ValueKind::error_event}},
       .examples = {"aieutil sim inject 10,3 DM_ADDRESS_OUT_OF_RANGE"}},
      {.name = "sim reset", .summary = "Remove the simulator", .examples = {"aieutil sim reset"}},
  };
}
// clang-format on

}  // namespace

std::span<const Command> commands() {
  static const std::vector<Command> table = command_table();
  return table;
}

std::vector<Flag> flags_of(const Command* command) {
  std::vector<Flag> flags = command == nullptr ? std::vector<Flag>{} : command->flags;
  for (const Flag& flag : flags_for_all) flags.push_back(flag);
  return flags;
}

const Command* find_command(std::string_view name) { return find_by(commands(), name, &Command::name); }

std::vector<std::string> command_words(std::string_view group) {
  const std::string prefix = group.empty() ? "" : std::string(group) + " ";
  std::vector<std::string> words;
  for (const Command& command : commands()) {
    if (!command.name.starts_with(prefix)) continue;
    const std::string_view rest = command.name.substr(prefix.size());
    add_once(words, std::string(rest.substr(0, rest.find(' '))));
  }
  return words;
}

const Flag* find_flag(std::span<const Flag> flags, std::string_view word) {
  if (word.size() < 2 || word.front() != '-' || word == "--") return nullptr;
  const Flag* begun = nullptr;
  unsigned beginnings = 0;
  for (const Flag& flag : flags) {
    if (word[1] != '-' ? word[1] == flag.letter : word.substr(2) == flag.name) return &flag;
    if (word[1] != '-' || !flag.name.starts_with(word.substr(2))) continue;
    begun = &flag;
    ++beginnings;
  }
  return beginnings == 1 ? begun : nullptr;
}

}  // namespace aieutil::cmd
