#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/compiled/belonging.hpp"
#include "formats/compiled/core_file.hpp"
#include "formats/design/core_links.hpp"
#include "formats/design/readers.hpp"

namespace aieutil::design {
namespace {

/// A helper of the compiler or its library, which MLIR would not list among a core's calls.
bool is_runtime_function(std::string_view name) {
  return name.starts_with("__") || name.starts_with("llvm___") || name == "memset" || name == "memcpy" ||
         name == "memmove" || name == "_fini" || name == "_main_init";
}

class CoreFacts {
 public:
  explicit CoreFacts(Design& design) : design_(design), has_mlir_cores_(!design.cores.empty()) {
    if (design.compiled) load(*design.compiled);
  }

  void add_file(const Source& file) {
    const compiled::Elf elf(file);
    std::vector<std::uint32_t> code = compiled::code_of(elf);
    CoreProgram program = compiled::read_core_program(elf);
    program.is_proven = !programmed_.empty();
    for (const Tile tile : tiles_running(elf)) {
      CoreDesign& core = core_on(tile);
      if (!program.is_proven) require_called_kernels(core, program);
      if (core.program && core.code != code && !program.is_proven) {
        throw Error("{} and {} are two programs for core {}; give those of one build", core.program->source,
                    program.source, to_string(tile));
      }
      if (core.code.empty()) core.code = code;
      core.program = program;
      // Vitis calls the core's own function so.
      if (std::ranges::count(program.functions, "_main", &ProgramFunction::name) != 0) core.function = "main";
      for (BufferName& buffer : compiled::buffers_of(elf, design_.geometry, tile)) {
        buffers_.try_emplace({buffer.tile, buffer.address}, std::move(buffer));
      }
    }
  }

  void finish() {
    for (auto& [place, buffer] : buffers_) design_.buffer_names.push_back(std::move(buffer));
    std::ranges::sort(design_.cores, {}, &CoreDesign::tile);
    const bool is_readable = design_.compiled && design_.compiled->generation_is_known;
    if (!has_mlir_cores_ && is_readable && scalar::can_interpret(design_.geometry.generation)) survey_cores();
  }

 private:
  /// The registers as a run leaves them, so that they hold its parameters and the channels that it starts.
  void load(const compiled::CompiledDesign& built) {
    const compiled::InstructionSequence* sequence = built.sequences.empty() ? nullptr : &built.sequences.front();
    const compiled::Configuration* configuration = compiled::first_configuration(built, sequence);
    if (configuration == nullptr) return;
    const auto apply = [&](const compiled::RegisterWrite& write) {
      image_.apply(write);
      if (design_.geometry.kind_of(write.tile) != TileKind::core) return;
      std::ranges::copy(compiled::tasks_queued_by(design_.geometry, write), std::back_inserter(tasks_));
    };
    std::ranges::for_each(configuration->writes, apply);
    for (std::size_t index = 0; sequence != nullptr && index < sequence->instructions.size(); ++index) {
      const compiled::Operation& operation = sequence->instructions[index].operation;
      if (index != 0 && std::holds_alternative<compiled::ConfigurationLoad>(operation)) break;
      if (const auto* write = std::get_if<compiled::RegisterWrite>(&operation)) apply(*write);
    }
    for (const Tile tile : image_.tiles()) {
      if (design_.geometry.kind_of(tile) != TileKind::core) continue;
      std::vector<std::uint32_t> code = image_.program(tile);
      if (code.empty()) continue;
      programmed_.push_back(tile);
      core_on(tile).code = std::move(code);
    }
  }

  CoreDesign& core_on(Tile tile) {
    const auto known = std::ranges::find(design_.cores, tile, &CoreDesign::tile);
    if (known != design_.cores.end()) return *known;
    return design_.cores.emplace_back(
        CoreDesign{.tile = tile, .function = fmt::format("core_{}_{}", tile.column.value, tile.row.value)});
  }

  /// The tile that the file is named for, or else all that have its code. None if it is of another configuration.
  [[nodiscard]] std::vector<Tile> tiles_running(const compiled::Elf& elf) const {
    const std::string& name = elf.bytes().file_name();
    const std::optional<Tile> named = compiled::tile_of_core_file(name, design_.geometry);
    if (programmed_.empty()) {
      if (named) return {*named};
      throw Error(
          "nothing says which core {} is for; keep the compiler's name for it, such as core_0_2.elf, or give the "
          "xclbin too",
          name);
    }
    std::vector<Tile> tiles = named ? std::vector{*named} : programmed_;
    std::erase_if(tiles, [&](Tile tile) { return !compiled::is_program_of(elf, image_, tile); });
    if (!tiles.empty()) return tiles;
    const auto is_in = [&](const compiled::Configuration& other) {
      return compiled::is_program_of(elf, RegisterImage(other), *named);
    };
    if (named && std::ranges::any_of(design_.compiled->configurations, is_in)) return {};
    throw Error("{} is not of this design: its code is not what {} loads into {}. Give the files of one build", name,
                design_.source, named ? "core " + to_string(*named) : "any core");
  }

  /// All that MLIR can prove. A compiler may inline some kernels, but not leave others in their place.
  void require_called_kernels(const CoreDesign& core, const CoreProgram& program) const {
    bool has_kernels = false;
    for (const ProgramFunction& function : program.functions) {
      const auto is_it = [&](const KernelCall& call) { return compiled::plain_name(call.name) == function.name; };
      if (std::ranges::any_of(core.calls, is_it)) return;
      has_kernels |= !is_runtime_function(function.name) && function.name != core.function;
    }
    if (core.calls.empty() || !has_kernels) return;
    throw Error(
        "{} is not of this design: it has no function {}, which core {} calls in {}. Give the files of one build",
        program.source, quote(core.calls.front().name), to_string(core.tile), design_.source);
  }

  void survey_cores() {
    const LinkFinder finder(image_, design_.geometry, tasks_);
    std::map<Tile, CoreSurvey> surveys;
    // A core that computes in its own code is slow to follow. That is worth it for a traced one, whose budget needs it;
    // the others share a few milliseconds, and those with the same code and data are followed once.
    std::uint32_t bundles_left = 1 << 16;
    std::map<std::vector<std::uint32_t>, std::optional<CoreSurvey>> followed;
    for (const Tile tile : programmed_) {
      const auto follow = [&](auto&... limit) {
        return survey_core(interpreter_of(image_, design_.geometry, tile), finder.locks_of_own_dma(tile), limit...);
      };
      std::vector<std::uint32_t> content = core_on(tile).code;
      for (const Offset word : image_.written(tile, Offset{0}, design_.geometry.data_memory_bytes(TileKind::core))) {
        content.insert(content.end(), {word.value, image_.value(tile, word)});
      }
      const auto [known, is_new] = followed.try_emplace(std::move(content));
      std::optional<CoreSurvey>& survey = known->second;
      const auto is_here = [&](const TracedUnit& traced) { return traced.unit.tile == tile; };
      if (std::ranges::any_of(design_.trace_units, is_here)) {
        if (!survey) survey = follow();
      } else if (is_new && bundles_left != 0) {
        survey = follow(bundles_left);
      }
      if (survey) surveys[tile] = *survey;
    }
    for (const auto& [tile, survey] : surveys) {
      CoreDesign& core = core_on(tile);
      core.links = finder.links_of(tile, surveys, design_.buffer_names);
      core.calls_have_names = core.program.has_value();
      for (const CoreSurvey::Call& call : survey.calls) {
        const ProgramFunction* callee = core.program ? core.program->function_at(call.callee) : nullptr;
        if (callee != nullptr && is_runtime_function(callee->name)) continue;
        core.calls.push_back(
            {.name = callee != nullptr ? callee->name : fmt::format("{:#06x}", call.callee), .weight = call.count});
      }
    }
  }

  Design& design_;
  bool has_mlir_cores_;
  RegisterImage image_;
  std::vector<compiled::QueuedTask> tasks_;
  /// The tiles that the compiled design loads a program into.
  std::vector<Tile> programmed_;
  std::map<std::pair<Tile, std::uint32_t>, BufferName> buffers_;
};

}  // namespace

void add_core_facts(Design& design, std::span<const SharedSource> elf_files) {
  // Where designs take turns in a partition, a tile has no one program.
  if (!design.slices.empty()) return;
  CoreFacts facts(design);
  for (const SharedSource& file : elf_files) facts.add_file(*file);
  facts.finish();
}

}  // namespace aieutil::design
