#include "render/plan/summary.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "boards/transaction.hpp"
#include "measure/configure/compiled_run.hpp"
#include "render/plan/plan.hpp"
#include "render/plan/register_names.hpp"
#include "render/plan/trace_outline.hpp"

namespace aieutil::configure {
namespace {

std::string parts_in(const Plan& plan) {
  if (plan.profile && plan.trace) return "profile and trace";
  return plan.profile ? "profile" : "trace";
}

std::string headline(const Summary& summary) {
  const bool nothing = !summary.plan.profile && !summary.plan.trace;
  const std::string device =
      summary.device ? fmt::format("device {}{}", summary.device->id, summary.device->simulated ? " (simulated)" : "")
                     : "";
  const std::string none = summary.part ? fmt::format("No {}", name_of(*summary.part)) : "Nothing";
  switch (summary.outcome) {
    case Outcome::failed: return "Nothing was changed.";
    case Outcome::planned: return "Dry run: nothing was changed.";
    case Outcome::applied: return fmt::format("Configured the {} on {}.", parts_in(summary.plan), device);
    case Outcome::in_force:
      return nothing ? fmt::format("{} is configured on {}.", none, device) : fmt::format("In force on {}:", device);
    case Outcome::removed:
      if (!summary.removed.profile && !summary.removed.trace)
        return fmt::format("{} was configured on {}.", none, device);
      return fmt::format("Took the {} off {}, and restored its registers.", parts_in(summary.removed), device);
  }
  return "";
}

void print_changes(const std::vector<Changes>& all, const Geometry& geometry, Page& page) {
  const RegisterNames names(geometry);
  TextTable table{.columns = {{"Tile"}, {"Offset"}, {"Mask"}, {"Value"}, {"Register"}}};
  for (const Changes& changes : all) {
    for (const DescriptorWrite& write : changes.descriptors) {
      table.rows.push_back({to_string(write.tile), "", "", "",
                            fmt::format("DMA_BD{}: {} words at byte {} of a trace buffer", write.index,
                                        write.descriptor.words, write.descriptor.byte_address)});
    }
    for (const RegisterWrite& write : changes.writes) {
      table.rows.push_back({to_string(write.tile), fmt::format("0x{:05X}", write.offset.value),
                            fmt::format("0x{:08X}", write.mask), fmt::format("0x{:08X}", write.value),
                            names.of(write.tile, write.offset)});
    }
  }
  page.end_block();
  page.heading(fmt::format("Register writes ({})", table.rows.size()));
  page.table(table);
}

Json writes_json(const std::vector<Changes>& all, const Geometry& geometry) {
  const RegisterNames names(geometry);
  Json writes = Json::array();
  for (const Changes& changes : all) {
    for (const RegisterWrite& write : changes.writes) {
      writes.emplace_back(to_json(write))["register"] = names.of(write.tile, write.offset);
    }
  }
  return writes;
}

}  // namespace

void print(const Summary& summary, Page& page) {
  if (summary.outcome == Outcome::failed) return;
  page.heading(headline(summary));
  if (!summary.design) return;
  if (summary.ini) page.field("Settings", *summary.ini);
  const Geometry& geometry = summary.design->geometry;
  page.field("Design", fmt::format("{} ({}, {} x {})", summary.design->source, name_of(geometry.generation),
                                   geometry.columns, geometry.rows));
  page.blank();
  print(summary.plan, geometry.generation, page);
  if (summary.trace) print(outline_of(*summary.plan.trace, *summary.trace), page);
  if (summary.changes) print_changes(*summary.changes, geometry, page);
}

Json report_json(const Summary& summary) {
  Json json = Json::object({{"outcome", name_of(summary.outcome)},
                            {"device_id", summary.device ? Json(summary.device->id) : Json()},
                            {"simulated", summary.device && summary.device->simulated},
                            {"ini", summary.ini}});
  // With no design the plan is empty, and no event needs a generation.
  json["plan"] = plan_json(summary.plan, summary.design ? summary.design->geometry.generation : Generation{});
  json["diagnostics"] = diagnostics_json(summary.diagnostics);
  if (summary.trace) json["trace_setup"] = to_json(outline_of(*summary.plan.trace, *summary.trace));
  if (summary.changes) json["writes"] = writes_json(*summary.changes, summary.design->geometry);
  return json;
}

std::string transaction_of(Summary& summary) {
  const Design& design = *summary.design;
  const trace_setup::TraceSetup* trace = summary.trace && !summary.trace->streams.empty() ? &*summary.trace : nullptr;
  const std::optional<UntracedRun> run =
      trace != nullptr && design.compiled ? untraced_run(*design.compiled) : std::nullopt;
  std::string bytes = boards::transaction_bytes(design.geometry, design.partition.width,
                                                operations_for(*summary.changes, trace, run, design));
  if (run) {
    summary.diagnostics.note(
        {}, fmt::format("run the transaction in place of the design's instructions, which it contains{}. Pass a zeroed "
                        "trace buffer of {} bytes as buffer argument {}, counting the buffers from 0",
                        run->had_trace ? " without their own trace" : "",
                        trace->streams.size() * trace->streams.front().bytes, run->trace_argument));
    constexpr std::uint32_t usual_arguments = 5;
    if (run->trace_argument >= usual_arguments) {
      summary.diagnostics.warning({},
                                  "the kernel of an xclbin from mlir-aie usually has only the buffer arguments 0 to 4");
    }
  } else if (trace != nullptr) {
    summary.diagnostics.note(
        {},
        fmt::format("run the transaction as a call of its own, with {} of {}, zeroed, as its buffer arguments; within "
                    "the application's call, trace would overwrite the application's buffers",
                    count_of(trace->streams.size(), "trace buffer"), format_bytes(trace->streams.front().bytes)));
    if (design.compiled) {
      summary.diagnostics.warning(
          {},
          "the design's instructions may use the trace's descriptors, or set a trace of their own "
          "up; give them with another --design");
    }
  }
  return bytes;
}

}  // namespace aieutil::configure
