#pragma once

#include <doctest/doctest.h>

#include "check/check.hpp"
#include "support/core_assembler.hpp"
#include "support/design_builder.hpp"

namespace aieutil::testing {

constexpr Tile shim = tile_at(0, 0);
constexpr Tile staging = tile_at(0, 1);
constexpr Tile worker = tile_at(0, 2);
constexpr DmaChannel s2mm0{DmaDirection::s2mm, 0};
constexpr DmaChannel s2mm1{DmaDirection::s2mm, 1};
constexpr DmaChannel mm2s0{DmaDirection::mm2s, 0};
constexpr DmaChannel mm2s1{DmaDirection::mm2s, 1};

inline std::vector<std::uint32_t> program(std::string_view text) { return assemble(Generation::aie_ml, text).words; }

/// The host's channels are called "in", "in2", "out" and "out2".
inline check::CheckReport checked(compiled::CompiledDesign compiled) {
  Design design = bare_design(compiled.geometry, compiled.partition);
  design.channel_names = {{shim, mm2s0, "in"}, {shim, mm2s1, "in2"}, {shim, s2mm0, "out"}, {shim, s2mm1, "out2"}};
  design.compiled = std::make_shared<const compiled::CompiledDesign>(std::move(compiled));
  return check::check_design(design);
}

/// "hangs: error deadlock, warning bd-empty".
inline std::string gist(const check::CheckReport& report) {
  std::string text = fmt::format("{}:", name_of(report.verdict));
  for (const check::Violation& finding : report.findings) {
    text += fmt::format("{} {} {}", text.ends_with(':') ? "" : ",", name_of(finding.severity), name_of(finding.rule));
  }
  return text;
}

}  // namespace aieutil::testing
