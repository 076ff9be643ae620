#pragma once

#include <string>
#include <string_view>

#include "analysis/design/report.hpp"
#include "base/output.hpp"
#include "render/writers/section.hpp"

namespace aieutil::overview {

void print(const DesignReport& report, Page& page);
[[nodiscard]] Json report_json(const DesignReport& report);
/// The dataflow, for Graphviz. Throws `Error` if the files hold none.
void write_dot(const DesignReport& report, Output& output);

// Shared by those three.

/// "core (0,2)", "host (0,0)".
[[nodiscard]] std::string place_text(const FlowEnd& end);
/// "2 x 512"; empty if the end has no buffers.
[[nodiscard]] std::string ring_text(const FlowEnd& end);
/// As mlir-aie spells it: "DMA", "Ctrl", "South".
[[nodiscard]] std::string_view port_name(PortKind port);

/// The tiles in use, and how many streams pass between neighbours.
void draw_array(const Setup& setup, Page& page);

}  // namespace aieutil::overview
