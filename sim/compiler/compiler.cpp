#include "sim/compiler/compiler.hpp"

#include "sim/compiler/steps.hpp"

namespace aieutil::sim {
namespace {

class Compiler {
 public:
  explicit Compiler(const Workload& workload)
      : workload_(workload), layout_(workload), handovers_(workload.kernels.size()) {}

  Binary compile() && {
    for (const Kernel& kernel : workload_.kernels) layout_.ungate(kernel.tile);
    for (const Buffer& buffer : workload_.buffers) layout_.ungate(buffer.tile);
    for (const Fault& fault : workload_.faults) layout_.ungate(fault.unit.tile);

    bindings_.ports = lay_ports(layout_);
    bindings_.buffers.resize(workload_.buffers.size());
    for (const Edge& edge : workload_.edges) lay_edge(edge);
    for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
      lay_staging_buffer(layout_, workload_.buffers[index], bindings_.buffers[index]);
    }
    for (std::size_t index = 0; index < workload_.kernels.size(); ++index) {
      lay_kernel(layout_, workload_.kernels[index], std::move(handovers_[index]));
    }
    if (workload_.event_trace) bindings_.trace_streams = lay_trace_routes(layout_);
    set_up_platform(layout_);
    layout_.binary().image.metadata = write_metadata(workload_, bindings_);
    return std::move(layout_.binary());
  }

 private:
  void lay_edge(const Edge& edge) {
    if (edge.via == Via::shared || edge.via == Via::cascade) {
      const auto [writer, reader] = lay_direct_edge(layout_, edge);
      handovers_[edge.from.index].push_back(writer);
      handovers_[edge.to.index].push_back(reader);
      return;
    }
    const TilePort source = lay_end(edge, EdgeEnd::from);
    const TilePort sink = lay_end(edge, EdgeEnd::to);
    if (!lay_circuit(layout_, source, sink)) {
      workload_.refuse(edge, "to",
                       fmt::format("has no route: the switches between {} and {} have no free ports left",
                                   to_string(source.tile), to_string(sink.tile)));
    }
  }

  TilePort lay_end(const Edge& edge, EdgeEnd end) {
    const Node node = end == EdgeEnd::from ? edge.from : edge.to;
    if (node.kind == NodeKind::port) return bindings_.ports[node.index].port;
    if (node.kind == NodeKind::buffer) {
      const Tile tile = workload_.tile_of(node);
      const DmaChannel channel =
          layout_.take_channel(tile, end == EdgeEnd::from ? DmaDirection::mm2s : DmaDirection::s2mm, edge);
      bindings_.buffers[node.index].push_back({.edge = &edge, .channel = channel});
      return {tile, dma_port(channel)};
    }
    const auto [handover, port] = lay_routed_end(layout_, edge, end);
    handovers_[node.index].push_back(handover);
    return port;
  }

  const Workload& workload_;
  Layout layout_;
  Bindings bindings_;
  /// By kernel.
  std::vector<std::vector<Handover>> handovers_;
};

}  // namespace

Binary compile(const Workload& workload) { return Compiler(workload).compile(); }

}  // namespace aieutil::sim
