#pragma once

#include <optional>

#include "arch/stream_switch.hpp"
#include "model/trace_design.hpp"

namespace aieutil::trace {

/// Each gives nothing for content that is not of its kind.
[[nodiscard]] std::optional<TraceDesign> read_transaction(const SharedSource& source);
[[nodiscard]] std::optional<TraceDesign> read_runtime_config(const SharedSource& text, std::optional<Geometry> board);
[[nodiscard]] std::optional<TraceDesign> read_mlir(const SharedSource& text, std::optional<Geometry> board);

/// A design without units for an array of this shape.
[[nodiscard]] TraceDesign empty_design(const Source& source, const Geometry& geometry);
/// What reports call a watched port: "S2MM 0", "slave SOUTH 3".
[[nodiscard]] std::string port_label(SwitchPort port);

}  // namespace aieutil::trace
