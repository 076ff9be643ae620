#include "formats/compiled/compiled_files.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "array/register_image.hpp"
#include "base/error.hpp"
#include "formats/compiled/addresses.hpp"
#include "formats/compiled/cdo.hpp"
#include "formats/compiled/elf.hpp"
#include "formats/compiled/instructions.hpp"
#include "formats/design/design_file.hpp"
#include "formats/design/xclbin.hpp"

namespace aieutil::compiled {
namespace {

/// Loose CDO files apply in this order, which only their names tell. One of another name comes before `enable`.
std::size_t stage_of(const AddressedWrites& cdo) {
  constexpr std::array<std::string_view, 8> stages{"reset", "clock_gating", "mem_clear", "error_handling",
                                                   "elfs",  "init",         "",          "enable"};
  const std::string stem = std::filesystem::path(cdo.file).stem().string();
  const auto* named =
      std::ranges::find_if(stages, [&](std::string_view stage) { return !stage.empty() && stem.ends_with(stage); });
  return named == stages.end() ? stages.size() - 2 : static_cast<std::size_t>(named - stages.begin());
}

std::string array_name(const Geometry& geometry) {
  const Board* board = find_board(geometry);
  return std::string(board == nullptr ? name_of(geometry.generation) : board->name);
}

/// The columns from 0 that anything is written to.
unsigned columns_touched(const CompiledDesign& design) {
  unsigned columns = 1;
  const auto touch = [&](const RegisterWrite& write) { columns = std::max(columns, write.tile.column.value + 1U); };
  for (const Configuration& configuration : design.configurations) std::ranges::for_each(configuration.writes, touch);
  for (const InstructionSequence& sequence : design.sequences) {
    for (const Instruction& instruction : sequence.instructions) {
      if (const auto* write = std::get_if<RegisterWrite>(&instruction.operation)) touch(*write);
    }
  }
  return columns;
}

/// What the files say, before their array is known.
class Gathering {
 public:
  explicit Gathering(std::optional<Geometry> array) : array_(array) {}

  void add(const SharedSource& source) {
    const std::string name = source->name();
    switch (kind_of_file(source)) {
      case FileKind::xclbin: return add_xclbin(source);
      case FileKind::pdi: {
        WordAllowance allowance(source->size());
        return add_container({{.file = name, .name = name, .writes = read_pdi(whole_file(*source), allowance)}}, false);
      }
      case FileKind::cdo:
        cdos_.push_back({.file = name, .name = name});
        return read_cdo(FileBytes(*source, cdo_limit, "a CDO"), cdos_.back().writes);
      case FileKind::instructions: return add_sequence(read_instructions(source), name);
      case FileKind::control_elf: {
        ControlElf elf = read_control_elf(*source);
        for (InstructionFile& file : elf.sequences) add_sequence(std::move(file), name);
        return add_container(std::move(elf.configurations), true);
      }
      case FileKind::core_elf:
        // A core's flags are 3 for AIE2P, which only NPU2 has, and 2 for AIE-ML.
        core_flags_ = std::max(core_flags_, whole_file(*source).read(0, 52, "the ELF header").u32(36));
        return;
      case FileKind::other: return;
    }
  }

  CompiledDesign finish() && {
    std::ranges::stable_sort(cdos_, {}, stage_of);
    CompiledDesign design = empty_design();
    for (std::vector<AddressedWrites>& container : containers_) take(std::move(container), design);
    take_cdos(design);
    design.sequences = std::move(sequences_);
    design.partition = partition_of(design);
    return design;
  }

 private:
  void name_array(const Geometry& geometry, const std::string& file) {
    if (!array_) {
      array_ = geometry;
      array_source_ = file;
    } else if (array_->generation != geometry.generation || array_->platform != geometry.platform) {
      throw Error("{} was built for {}, and {} is for {}; give the files of one build", file, array_name(geometry),
                  array_source_.empty() ? "the design" : array_source_, array_name(*array_));
    }
  }

  void add_sequence(InstructionFile file, const std::string& name) {
    name_array(file.geometry, name);
    sequences_.push_back(std::move(file.sequence));
  }

  /// The first container gives the design its configurations; the others must agree with it.
  void add_container(std::vector<AddressedWrites> parts, bool is_whole) {
    if (parts.empty()) return;
    const bool leads = is_whole && !has_whole_container_;
    has_whole_container_ = has_whole_container_ || is_whole;
    containers_.insert(leads ? containers_.begin() : containers_.end(), std::move(parts));
  }

  void add_xclbin(const SharedSource& source) {
    const design::Xclbin xclbin(source);
    if (const SharedSource metadata = xclbin.metadata(); metadata && !array_) {
      const std::string text = metadata->read_all(design_metadata_limit, "design metadata");
      name_array(parse_design_metadata(text, source->name()).geometry, source->name());
    }
    if (!partition_) {
      partition_ = xclbin.partition();
      partition_source_ = source->name();
    }
    WordAllowance allowance(source->size());
    const std::vector<FileWindow> pdis = xclbin.pdis();
    std::vector<AddressedWrites> parts;
    for (const FileWindow& pdi : pdis) {
      AddressedWrites part{.file = source->name(),
                           .name = pdis.size() == 1 ? source->name() : fmt::format("PDI {}", parts.size() + 1),
                           .writes = read_pdi(pdi, allowance)};
      if (pdis.size() > 1 || !part.writes.empty()) parts.push_back(std::move(part));
    }
    add_container(std::move(parts), true);
  }

  [[nodiscard]] CompiledDesign empty_design() const {
    if (array_) return {.geometry = *array_};
    const unsigned columns = partition_ ? partition_->first.value + partition_->width : 0U;
    const InferredArray inferred = infer_array(containers_.empty() ? cdos_ : containers_.front(), columns);
    if (inferred.generation_is_known || core_flags_ < 2) {
      return {.geometry = inferred.geometry, .generation_is_known = inferred.generation_is_known};
    }
    return {.geometry = find_board(core_flags_ == 2 ? "npu1" : "npu2")->geometry};
  }

  void take(std::vector<AddressedWrites> container, CompiledDesign& design) {
    const std::string file = container.front().file;
    std::vector<Configuration> configurations;
    configurations.reserve(container.size());
    for (AddressedWrites& part : container)
      configurations.push_back(to_configuration(std::move(part), design.geometry));
    if (design.configurations.empty()) {
      design.configurations = std::move(configurations);
      configured_by_ = file;
      return;
    }
    for (const Configuration& configuration : configurations) require_agreement(configuration, file, design);
  }

  void take_cdos(CompiledDesign& design) {
    if (cdos_.empty()) return;
    Configuration joined{.name = cdos_.front().file};
    for (std::size_t index = 0; index < cdos_.size(); ++index) {
      if (index != 0 && stage_of(cdos_[index]) == stage_of(cdos_[index - 1]) &&
          cdos_[index].file != cdos_[index - 1].file) {
        throw Error("{} and {} are CDO files of the same kind; give those of one build", cdos_[index - 1].file,
                    cdos_[index].file);
      }
      AddressedWrites part{.file = cdos_[index].file, .writes = std::move(cdos_[index].writes)};
      std::ranges::move(to_configuration(std::move(part), design.geometry).writes, std::back_inserter(joined.writes));
    }
    if (!design.configurations.empty()) return require_agreement(joined, joined.name, design);
    if (joined.writes.empty()) throw Error("{} configures no tile of {}", joined.name, array_name(design.geometry));
    design.configurations.push_back(std::move(joined));
  }

  void require_agreement(const Configuration& part, const std::string& file, const CompiledDesign& design) const {
    if (std::ranges::none_of(design.configurations,
                             [&](const Configuration& whole) { return is_part_of(part, whole); })) {
      throw Error("{} configures the array differently from {}; give the files of one build", file, configured_by_);
    }
  }

  [[nodiscard]] Partition partition_of(const CompiledDesign& design) const {
    const Geometry& geometry = design.geometry;
    const unsigned stated = partition_ ? partition_->width : 0U;
    const bool tells_nothing = stated == 0 && design.configurations.empty() && design.sequences.empty();
    if (geometry.platform == Platform::versal || tells_nothing) return geometry.whole_array();
    if (stated > geometry.columns) {
      throw Error("{} takes {} columns, and {} has {}", partition_source_, stated, array_name(geometry),
                  geometry.columns);
    }
    const unsigned width = stated == 0 ? columns_touched(design) : stated;
    const unsigned lowest = geometry.has_interface_dma(ArrayColumn{0}) ? 0 : 1;
    const unsigned first = std::min(partition_ ? partition_->first.value : lowest, geometry.columns - width);
    return {.first = ArrayColumn{static_cast<std::uint8_t>(first)}, .width = static_cast<std::uint8_t>(width)};
  }

  std::optional<Geometry> array_;
  std::string array_source_;
  std::uint32_t core_flags_ = 0;
  std::optional<Partition> partition_;
  std::string partition_source_;
  std::vector<std::vector<AddressedWrites>> containers_;
  bool has_whole_container_ = false;
  std::string configured_by_;
  std::vector<AddressedWrites> cdos_;
  std::vector<InstructionSequence> sequences_;
};

}  // namespace

FileKind kind_of_file(const SharedSource& source) {
  if (design::is_xclbin(*source)) return FileKind::xclbin;
  if (is_pdi(whole_file(*source))) return FileKind::pdi;
  if (is_cdo(*source)) return FileKind::cdo;
  if (const ElfKind elf = elf_kind(*source); elf != ElfKind::other) {
    return elf == ElfKind::core ? FileKind::core_elf : FileKind::control_elf;
  }
  return is_instruction_stream(source) ? FileKind::instructions : FileKind::other;
}

CompiledDesign read_compiled_design(std::span<const SharedSource> sources, std::optional<Geometry> array) {
  Gathering gathering(array);
  for (const SharedSource& source : sources) gathering.add(source);
  return std::move(gathering).finish();
}

bool is_part_of(const Configuration& part, const Configuration& whole) {
  if (part.writes == whole.writes) return true;
  const RegisterImage ours(part);
  const RegisterImage theirs(whole);
  return std::ranges::all_of(part.writes, [&](const RegisterWrite& write) {
    for (std::size_t word = 0; word < write.words.size() && write.mask == UINT32_MAX; ++word) {
      const Offset offset = write.offset_of(word);
      if (ours.value(write.tile, offset) != theirs.value(write.tile, offset) && !ours.is_unknown(write.tile, offset) &&
          !theirs.is_unknown(write.tile, offset)) {
        return false;
      }
    }
    return true;
  });
}

}  // namespace aieutil::compiled
