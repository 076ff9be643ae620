#include "model/trace_design.hpp"

#include <fmt/core.h>

#include "base/text_source.hpp"
#include "formats/design/readers.hpp"

namespace aieutil::trace {

TraceDesign empty_design(const Source& source, const Geometry& geometry) {
  // Phoenix's first column has no interface DMA, so a partition cannot usually start there.
  const bool phoenix = geometry.platform == Platform::ryzen_ai && geometry.generation == Generation::aie_ml;
  return {.source = source.name(),
          .generation = geometry.generation,
          .lowest_start = phoenix ? ArrayColumn{1} : ArrayColumn{0}};
}

std::string port_label(SwitchPort port) {
  if (port.kind != PortKind::dma) return to_string(port);
  return fmt::format("{} {}", port.role == PortRole::master ? "S2MM" : "MM2S", port.number);
}

std::optional<TraceDesign> read_trace_design(const SharedSource& source, std::optional<Geometry> board) {
  if (source->size() > design_size_limit) return std::nullopt;
  if (auto design = read_transaction(source)) return design;
  const SharedSource text = as_utf8(source);
  // An xclbin holds text of both the other kinds among its binary sections.
  if (text->head(4096).find('\0') != std::string::npos) return std::nullopt;
  if (auto design = read_runtime_config(text, board)) return design;
  return read_mlir(text, board);
}

}  // namespace aieutil::trace
