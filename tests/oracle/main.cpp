// driver_oracle FILE: replays recorded calls to AMD's driver against ours, and compares return code, register
// operations and output. A line that depends on a defect of AMD's must be refused or corrected instead.
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "oracle/calls.hpp"

namespace aieutil::oracle {
namespace {

struct Operation {
  std::string kind;
  std::uint64_t address = 0;
  std::uint64_t mask = UINT32_MAX;
  std::uint64_t value = 0;
};

struct Behaviour {
  std::uint64_t code = XAIE_OK;
  std::vector<Operation> operations;
  std::vector<std::uint64_t> out;
};

std::string describe(const Behaviour& behaviour) {
  std::string text = fmt::format("rc {}", behaviour.code);
  for (const Operation& each : behaviour.operations) {
    text += fmt::format(", {} {:#x} mask {:#x} value {:#x}", each.kind, each.address, each.mask, each.value);
  }
  for (const std::uint64_t value : behaviour.out) text += fmt::format(", out {:#x}", value);
  return text;
}

Behaviour recorded_behaviour(const JsonField& line) {
  Behaviour recorded{.code = number_in(line["rc_value"])};
  for (const JsonField& each : line["ops"].elements()) {
    recorded.operations.push_back({.kind = each["op"].as_string(),
                                   .address = number_in(each["address"]),
                                   .mask = number_in(each["mask"]),
                                   .value = number_in(each["value"])});
  }
  if (const auto out = line.find("out")) {
    for (const JsonField& value : out->elements()) recorded.out.push_back(number_in(value));
  }
  return recorded;
}

/// Notes each access, and answers a read with the word that the recording has at that step.
struct Recorder {
  const Behaviour& recorded;
  std::vector<Operation> operations;

  static int note(void* context, Operation operation) {
    static_cast<Recorder*>(context)->operations.push_back(std::move(operation));
    return 0;
  }
  static int read(void* context, u64 address, u32* value) {
    const auto& self = *static_cast<Recorder*>(context);
    const std::size_t step = self.operations.size();
    *value = step < self.recorded.operations.size() ? static_cast<u32>(self.recorded.operations[step].value) : 0;
    return note(context, {.kind = "read", .address = address, .value = *value});
  }
  static int write(void* context, u64 address, u32 value) {
    return note(context, {.kind = "write", .address = address, .value = value});
  }
  static int mask_write(void* context, u64 address, u32 mask, u32 value) {
    return note(context, {.kind = "mask_write", .address = address, .mask = mask, .value = value});
  }
};

Behaviour our_behaviour(const JsonField& line, const std::string& board, const Behaviour& recorded) {
  Recorder recorder{.recorded = recorded};
  const aieutil_register_io io{&recorder, Recorder::read, Recorder::write, Recorder::mask_write};
  const auto columns = line["args"].find("partition_columns");
  const std::unique_ptr<XAie_DevInst, void (*)(XAie_DevInst*)> device(
      aieutil_open_array(board.c_str(), columns ? static_cast<u8>(number_in(*columns)) : 0, &io), aieutil_close_array);
  if (!device) line["device"].fail_expecting("a known board");
  CallResult result = make_call(device.get(), line);
  return {.code = result.code, .operations = std::move(recorder.operations), .out = std::move(result.out)};
}

std::vector<std::string> quirks_of(const JsonField& line, const Behaviour& recorded) {
  std::vector<std::string> quirks;
  for (const JsonField& quirk : line["quirks"].elements()) quirks.push_back(quirk.as_string());
  // Chaining to descriptor 16 of 0 to 15 is the same defect as writing it, whether or not the line says so.
  const auto next = line["args"].find("next_bd");
  if (recorded.code == XAIE_OK && next && number_in(*next) == 16) quirks.emplace_back("bd_equals_count");
  return quirks;
}

/// Turns the recording into what a driver without the quirk does; false if that driver must refuse the call.
bool correct(const std::string& quirk, const JsonField& line, Behaviour& behaviour) {
  if (quirk == "enable_without_field") {
    behaviour.operations.clear();
  } else if (quirk == "group_bit_6") {
    for (Operation& operation : behaviour.operations) operation.value &= ~0x40U;
  } else if (quirk == "npu1_broadcast_15") {
    // A recorded refusal has no operations. NPU2 has the same tiles without the defect, and its own lines to check it.
    behaviour = our_behaviour(line, "npu2", behaviour);
  } else {
    return false;
  }
  return true;
}

/// What is wrong with our answer to a line, if anything.
std::optional<std::string> replay(const JsonField& line) {
  Behaviour expected = recorded_behaviour(line);
  const Behaviour ours = our_behaviour(line, line["device"].as_string(), expected);
  const bool refused = ours.code != XAIE_OK && ours.operations.empty();
  for (const std::string& quirk : quirks_of(line, expected)) {
    if (refused) return std::nullopt;
    if (!correct(quirk, line, expected)) return fmt::format("expected a refusal ({}), got {}", quirk, describe(ours));
  }
  if (describe(ours) == describe(expected)) return std::nullopt;
  return fmt::format("expected {}\n  got {}", describe(expected), describe(ours));
}

int replay_file(const std::string& path) {
  unsigned passed = 0;
  unsigned failed = 0;
  LineReader lines(open_source(path));
  while (const std::optional<std::string_view> text = lines.next()) {
    if (trim(*text).empty()) continue;
    std::optional<std::string> problem;
    try {
      problem = replay(parse_json(*text, "line"));
    } catch (const Error& error) {
      problem = error.what();
    }
    if (problem) fmt::print("{}:{}: {}\n", path, lines.line_number(), *problem);
    ++(problem ? failed : passed);
  }
  fmt::print("{} passed, {} failed\n", passed, failed);
  return failed == 0 && passed != 0 ? 0 : 1;
}

}  // namespace
}  // namespace aieutil::oracle

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: driver_oracle CALLS.jsonl\n");
    return 2;
  }
  try {
    return aieutil::oracle::replay_file(argv[1]);
  } catch (const aieutil::Error& error) {
    fmt::print(stderr, "driver_oracle: {}\n", error.what());
    return 1;
  }
}
