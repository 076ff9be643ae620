#include "array/compiled_design.hpp"

namespace aieutil::compiled {

const Configuration* first_configuration(const CompiledDesign& design, const InstructionSequence* sequence) {
  if (sequence != nullptr) {
    for (const Instruction& instruction : sequence->instructions) {
      if (const auto* load = std::get_if<ConfigurationLoad>(&instruction.operation)) {
        return load->configuration ? &design.configurations.at(*load->configuration) : nullptr;
      }
      if (!std::holds_alternative<OtherOperation>(instruction.operation)) break;
    }
  }
  return design.configurations.empty() ? nullptr : &design.configurations.front();
}

}  // namespace aieutil::compiled
