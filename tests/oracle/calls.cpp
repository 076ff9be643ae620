#include "oracle/calls.hpp"

#include <functional>
#include <map>
#include <tuple>
#include <type_traits>

#include "arch/events.hpp"
#include "arch/stream_switch.hpp"
#include "base/text.hpp"

namespace aieutil::oracle {
namespace {

/// The value of every name that an argument can be.
std::map<std::string, std::uint64_t> symbol_table() {
  std::map<std::string, std::uint64_t> symbols{{"A", XAIE_EVENT_SWITCH_A},
                                               {"B", XAIE_EVENT_SWITCH_B},
                                               {"slave", XAIE_STRMSW_SLAVE},
                                               {"master", XAIE_STRMSW_MASTER},
                                               {"S2MM", DMA_S2MM},
                                               {"MM2S", DMA_MM2S},
                                               {"core", XAIE_CORE_MOD},
                                               {"memory", XAIE_MEM_MOD},
                                               {"memory_tile", XAIE_MEM_MOD},
                                               {"interface", XAIE_PL_MOD},
                                               {"XAIE_EVENT_INSTR_EVENT_2", XAIE_EVENT_INSTR_EVENT_2},
                                               {"XAIE_EVENT_INSTR_EVENT_3", XAIE_EVENT_INSTR_EVENT_3}};
  const auto port_names = enum_names(PortKind{});
  for (std::size_t kind = 0; kind < port_names.size(); ++kind) symbols.emplace(port_names.at(kind), kind);
  const std::map<Module, std::string> suffixes{
      {Module::core, "CORE"}, {Module::memory, "MEM"}, {Module::memory_tile, "MEM_TILE"}, {Module::interface, "PL"}};
  for (const Generation generation : {Generation::aie, Generation::aie_ml, Generation::aie2p}) {
    for (const auto& [module, suffix] : suffixes) {
      for (const EventInfo& event : events_of(generation, module).all()) {
        symbols.emplace("XAIE_EVENT_" + std::string(event.name) + "_" + suffix, event.logical);
      }
    }
  }
  return symbols;
}

/// Hands out a line's arguments as the types that the function wants, in its order.
class Arguments {
 public:
  Arguments(XAie_DevInst* device, const JsonField& line)
      : device_(device), line_(line), values_(line["args"].members()) {}

  template <typename T>
  T next() {
    if constexpr (std::is_same_v<T, XAie_DevInst*>) {
      return device_;
    } else if constexpr (std::is_same_v<T, XAie_LocType>) {
      return XAie_TileLoc(static_cast<u8>(number_in(line_["column"])), static_cast<u8>(number_in(line_["row"])));
    } else if constexpr (std::is_same_v<T, XAie_ModuleType>) {
      return static_cast<T>(number_in(line_["module"]));
    } else if constexpr (std::is_same_v<T, XAie_Packet>) {
      const u8 id = next<u8>();
      return XAie_PacketInit(id, line_["args"].find("packet_type") ? next<u8>() : 0);
    } else if constexpr (std::is_pointer_v<T>) {
      const auto place = std::make_shared<std::remove_pointer_t<T>>();
      outputs_.emplace_back([place] { return static_cast<std::uint64_t>(*place); });
      return place.get();
    } else {
      if (used_ == values_.size()) line_["args"].fail("too few arguments");
      return static_cast<T>(number_in(values_[used_++].second));
    }
  }

  [[nodiscard]] JsonField named(std::string_view key) const { return line_["args"][key]; }
  [[nodiscard]] std::optional<JsonField> optional(std::string_view key) const { return line_["args"].find(key); }
  [[nodiscard]] std::vector<std::uint64_t> outputs() const {
    std::vector<std::uint64_t> values;
    values.reserve(outputs_.size());
    for (const auto& output : outputs_) values.push_back(output());
    return values;
  }

 private:
  XAie_DevInst* device_;
  JsonField line_;
  std::vector<std::pair<std::string, JsonField>> values_;
  std::size_t used_ = 0;
  std::vector<std::function<std::uint64_t()>> outputs_;
};

using Call = std::function<AieRC(Arguments&)>;

template <typename... Parameters>
Call plain(AieRC (*function)(Parameters...)) {
  // Braces, because they evaluate left to right.
  return [function](Arguments& from) {
    return std::apply(function, std::tuple<Parameters...>{from.next<Parameters>()...});
  };
}

AieRC trace_event_list(Arguments& from) {
  XAie_DevInst* device = from.next<XAie_DevInst*>();
  std::vector<XAie_Events> events;
  std::vector<u8> slots;
  for (const JsonField& event : from.named("events").elements())
    events.push_back(static_cast<XAie_Events>(number_in(event)));
  for (const JsonField& slot : from.named("slots").elements()) slots.push_back(static_cast<u8>(number_in(slot)));
  const auto count = static_cast<u8>(std::min(events.size(), slots.size()));
  events.emplace_back();  // An empty list is still no null pointer.
  slots.emplace_back();
  return XAie_TraceEventList(device, from.next<XAie_LocType>(), from.next<XAie_ModuleType>(), events.data(),
                             slots.data(), count);
}

/// The oracle's name for all the steps that build and write a descriptor.
AieRC write_descriptor(Arguments& from) {
  XAie_DevInst* device = from.next<XAie_DevInst*>();
  const auto location = from.next<XAie_LocType>();
  const auto byte = [](const JsonField& field) { return static_cast<u8>(number_in(field)); };
  const auto argument = [&](std::string_view key) { return byte(from.named(key)); };
  XAie_DmaDesc descriptor;
  AieRC code = XAie_DmaDescInit(device, &descriptor, location);
  const auto step = [&](auto function, auto... values) {
    if (code == XAIE_OK) code = function(&descriptor, values...);
  };
  step(XAie_DmaSetAddrLen, number_in(from.named("address")), static_cast<u32>(number_in(from.named("length"))));
  step(XAie_DmaSetAxi, argument("smid"), argument("burst_length"), argument("qos"), argument("cache"),
       argument("secure"));
  if (const auto lock = from.optional("lock")) {
    step(XAie_DmaSetLock, XAie_LockInit(byte((*lock)["acquire_id"]), static_cast<s8>(byte((*lock)["acquire_value"]))),
         XAie_LockInit(byte((*lock)["release_id"]), static_cast<s8>(byte((*lock)["release_value"]))));
  }
  if (const auto packet = from.optional("packet"))
    step(XAie_DmaSetPkt, XAie_PacketInit(byte((*packet)["id"]), byte((*packet)["type"])));
  if (const auto next = from.optional("next_bd")) step(XAie_DmaSetNextBd, byte(*next), u8{1});
  if (argument("valid") == 1) step(XAie_DmaEnableBd);
  return code == XAIE_OK ? XAie_DmaWriteBd(device, &descriptor, location, argument("bd")) : code;
}

const std::map<std::string, Call>& call_table() {
#define PLAIN(function) \
  { #function, plain(function) }
  static const std::map<std::string, Call> calls{
      PLAIN(XAie_TraceEvent),
      PLAIN(XAie_TraceEventReset),
      PLAIN(XAie_TraceStartEvent),
      PLAIN(XAie_TraceStopEvent),
      PLAIN(XAie_TraceModeConfig),
      PLAIN(XAie_TraceControlConfig),
      PLAIN(XAie_TraceControlConfigReset),
      PLAIN(XAie_TracePktConfig),
      PLAIN(XAie_TracePktConfigReset),
      PLAIN(XAie_TraceGetState),
      PLAIN(XAie_TraceGetMode),
      PLAIN(XAie_PerfCounterControlSet),
      PLAIN(XAie_PerfCounterControlReset),
      PLAIN(XAie_PerfCounterResetControlSet),
      PLAIN(XAie_PerfCounterResetControlReset),
      PLAIN(XAie_PerfCounterSet),
      PLAIN(XAie_PerfCounterReset),
      PLAIN(XAie_PerfCounterEventValueSet),
      PLAIN(XAie_PerfCounterEventValueReset),
      PLAIN(XAie_PerfCounterGet),
      PLAIN(XAie_PerfCounterGetOffset),
      PLAIN(XAie_PerfCounterGetControlConfig),
      PLAIN(XAie_PerfCounterGetEventBase),
      PLAIN(XAie_EventGenerate),
      PLAIN(XAie_EventGroupControl),
      PLAIN(XAie_EventGroupReset),
      PLAIN(XAie_EventBroadcast),
      PLAIN(XAie_EventBroadcastReset),
      PLAIN(XAie_EventBroadcastBlockDir),
      PLAIN(XAie_EventBroadcastUnblockDir),
      PLAIN(XAie_EventSelectStrmPort),
      PLAIN(XAie_EventSelectStrmPortReset),
      PLAIN(XAie_EventSelectDmaChannel),
      PLAIN(XAie_ResetTimer),
      PLAIN(XAie_SetTimerResetEvent),
      PLAIN(XAie_SetTimerTrigEventVal),
      PLAIN(XAie_ReadTimer),
      PLAIN(XAie_SyncTimer),
      PLAIN(XAie_StrmConnCctEnable),
      PLAIN(XAie_StrmConnCctDisable),
      PLAIN(XAie_StrmPktSwSlavePortEnable),
      PLAIN(XAie_StrmPktSwMstrPortEnable),
      PLAIN(XAie_StrmPktSwSlaveSlotEnable),
      PLAIN(XAie_EnableAieToShimDmaStrmPort),
      PLAIN(XAie_DmaChannelPushBdToQueue),
      PLAIN(XAie_DmaChannelSetStartQueue),
      PLAIN(XAie_DmaChannelEnable),
      {"XAie_TraceEventList", trace_event_list},
      {"XAie_DmaWriteBd", write_descriptor},
  };
#undef PLAIN
  return calls;
}

}  // namespace

std::uint64_t number_in(const JsonField& field) {
  if (field.dump().starts_with('-')) return static_cast<std::uint64_t>(field.as_signed());
  if (!field.is_text()) return field.as_unsigned();
  if (const auto number = parse_unsigned(field.as_string())) return *number;
  static const std::map<std::string, std::uint64_t> symbols = symbol_table();
  const auto symbol = symbols.find(field.as_string());
  if (symbol != symbols.end()) return symbol->second;
  // AMD's header also names events of generations that we do not cover.
  if (field.as_string().starts_with("XAIE_EVENT_")) return XAIE_EVENT_LAST;
  field.fail_expecting("a number or a known name");
}

CallResult make_call(XAie_DevInst* device, const JsonField& line) {
  const auto call = call_table().find(line["call"].as_string());
  if (call == call_table().end()) line["call"].fail_expecting("a call that the driver has");
  Arguments arguments(device, line);
  const AieRC code = call->second(arguments);
  return {.code = code, .out = code == XAIE_OK ? arguments.outputs() : std::vector<std::uint64_t>{}};
}

}  // namespace aieutil::oracle
