#include <cmath>

#include "base/text.hpp"
#include "sim/compiler/steps.hpp"

namespace aieutil::sim {
namespace {

/// Somewhere in the application's memory.
constexpr std::uint64_t gmio_address = 0x4000'0000;

/// Each port's first edge, after checking that its other edges can share its one stream.
std::vector<const Edge*> first_edges(const Workload& workload) {
  std::vector<const Edge*> firsts(workload.ports.size());
  const auto note = [&](const Edge& edge, Node node, std::string_view field) {
    if (node.kind != NodeKind::port) return;
    const Edge* first = firsts[node.index];
    const std::string name = quote(workload.name_of(node));
    if (first == nullptr) {
      firsts[node.index] = &edge;
    } else if (first == &edge || (first->from == node) != (field == "from")) {
      workload.refuse(edge, field, fmt::format("makes {} both an input and an output; use two ports", name));
    } else if (field == "to") {
      workload.refuse(
          edge, field,
          fmt::format("is the second into {}, which is one stream; join them in a buffer or a kernel", name));
    } else if (first->words != edge.words) {
      workload.refuse(
          edge, "words",
          fmt::format("differs from the first edge of {}, which sends the same {} words to all", name, first->words));
    }
  };
  for (const Edge& edge : workload.edges) {
    note(edge, edge.from, "from");
    note(edge, edge.to, "to");
  }
  return firsts;
}

PortBinding binding_for(Generation generation, const Port& port, bool is_input, std::uint8_t number) {
  if (port.type == PortType::plio)
    return {.port = {port.tile, (is_input ? slave_port : master_port)(PortKind::south, number)}};
  const DmaChannel channel{is_input ? DmaDirection::mm2s : DmaDirection::s2mm, number};
  return {.port = {port.tile, port_of(generation, TileKind::interface, channel)}, .channel = channel};
}

PortBinding bind_port(Layout& layout, const Port& port, bool is_input) {
  const bool is_plio = port.type == PortType::plio;
  const SwitchRegisters& ports = switch_of(layout.geometry().generation, TileKind::interface);
  const auto count = static_cast<std::uint8_t>(
      is_plio ? ports.count(is_input ? PortRole::slave : PortRole::master, PortKind::south) : 2);
  for (std::uint8_t number = 0; number < count; ++number) {
    const PortBinding binding = binding_for(layout.geometry().generation, port, is_input, number);
    if (port.number.value_or(number) == number && layout.take_interface_port(binding.port)) return binding;
  }
  const std::string_view field = is_plio ? "stream" : "channel";
  const std::string what = fmt::format("{} {}", is_input ? "input" : "output", field);
  if (!port.number)
    port.place["column"].fail(fmt::format("every {} of column {} is taken", what, port.tile.column.value));
  if (*port.number >= count) port.place[field].fail_expecting(fmt::format("an {} from 0 to {}", what, count - 1));
  port.place[field].fail(fmt::format("another port of column {} has the switch port of {} {}", port.tile.column.value,
                                     what, *port.number));
}

void feed_port(Layout& layout, const Port& port, const PortBinding& binding, const Edge& edge) {
  const double pace = port.share == 0 ? 0 : std::round(Feed::full_pace / port.share);
  layout.binary().image.feeds.push_back({.port = binding.port,
                                         .is_dma = binding.channel.has_value(),
                                         .tasks = layout.workload().iterations,
                                         .pace = pace == 0 ? never : static_cast<std::uint64_t>(pace),
                                         .words = edge.words});
  if (!binding.channel) return;
  // Four descriptors to a channel, as XRT divides them.
  const DmaChannel channel = *binding.channel;
  const unsigned descriptor = 4U * channel.number + (channel.direction == DmaDirection::mm2s ? 8 : 0);
  Driver& driver = layout.driver();
  driver.write_descriptor(port.tile, descriptor, {.byte_address = gmio_address, .words = edge.words});
  driver.enable_channel(port.tile, channel);
  driver.queue_descriptor(port.tile, channel, descriptor);
}

}  // namespace

std::vector<PortBinding> lay_ports(Layout& layout) {
  const std::vector<Port>& ports = layout.workload().ports;
  const std::vector<const Edge*> edges = first_edges(layout.workload());
  std::vector<PortBinding> bindings(ports.size());
  // The most constrained are placed first: the ports that name their number, then the GMIOs.
  const auto choice_of = [](const Port& port) { return port.number ? 0 : port.type == PortType::gmio ? 1 : 2; };
  for (int choice = 0; choice < 3; ++choice) {
    for (std::size_t index = 0; index < ports.size(); ++index) {
      const Port& port = ports[index];
      if (choice_of(port) != choice) continue;
      const Edge* edge = edges[index];
      const bool is_input = edge == nullptr || edge->from == Node{NodeKind::port, index};
      const PortBinding& binding = bindings[index] = bind_port(layout, port, is_input);
      if (binding.channel) layout.driver().connect_interface_dma(port.tile, *binding.channel);
      if (edge != nullptr) feed_port(layout, port, binding, *edge);
    }
  }
  return bindings;
}

}  // namespace aieutil::sim
