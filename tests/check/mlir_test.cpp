#include "check/rig.hpp"
#include "formats/design/design_file.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

using Edits = std::initializer_list<std::pair<std::string_view, std::string_view>>;

constexpr std::pair<std::string_view, std::string_view> cure{"1, 2304]", "1, 4608]"};
constexpr std::string_view loop_start = "scf.for %i = %c0 to %for_ever step %c1 {";
constexpr std::string_view loop_end = "}\n      aie.end";

check::CheckReport example_with(Edits edits) {
  std::string text = read_file(source_path("examples/scale.mlir"));
  for (const auto& [old_text, new_text] : edits) text.replace(text.find(old_text), old_text.size(), new_text);
  const ScratchFolder folder;
  return check::check_design(read_design(design_files({folder.write("a.mlir", text)})));
}

/// The example's loop as branches, with a choice of buffer in it, as recent compilers leave it.
check::CheckReport with_branches(int rounds) {
  const std::string head = fmt::format(R"(%n = arith.constant {} : index
      cf.br ^bb1(%c0 : index)
    ^bb1(%i: index):  // 2 preds: ^bb0, ^bb5
      %more = arith.cmpi slt, %i, %n : index
      cf.cond_br %more, ^bb2, ^bb6
    ^bb2:
      cf.switch %i : i64, [default: ^bb4, 0: ^bb3]
    ^bb3:
      cf.br ^bb5(%in_buff_0 : memref<256xi16>)
    ^bb4:
      cf.br ^bb5(%in_buff_0 : memref<256xi16>)
    ^bb5(%chosen: memref<256xi16>):)",
                                       rounds);
  return example_with({cure,
                       {loop_end, "%j = arith.addi %i, %c1 : index\n cf.br ^bb1(%j : index)\n ^bb6:\n aie.end"},
                       {loop_start, head}});
}

}  // namespace

TEST_CASE("MLIR alone is played, and its hang is told by line and name") {
  // 4,608 elements are 18 buffers of 256, and 2,304 are 9.
  const check::CheckReport report = example_with({});
  CHECK(report.summary == "It hangs: line 54 waits for 18 buffers from out, but in sends enough for 9.");
  CHECK(example_with({cure}).summary == "It finishes, and so does a second run.");
  CHECK(example_with({cure, {"2) {init = 1", "2) {init = 0"}}).summary.ends_with("scale on core (0,2) for out_empty."));
}

TEST_CASE("a loop of branches makes as many passes as its bounds say") {
  CHECK(with_branches(17).summary.ends_with("the program of scale on core (0,2) ends after 17."));
  CHECK(with_branches(35).findings[0].rule == check::Rule::second_run);
  CHECK(with_branches(36).summary == "It finishes, and so does a second run.");
}

TEST_CASE("tasks are followed, with their repeats and tokens") {
  const auto with_task = [](std::string_view attributes) {
    const std::string task = fmt::format(R"(%t = aiex.dma_configure_task_for @in {{
        aie.dma_bd(%a : memref<4608xi16>, 0, 768)
        aie.end
      }} {{{}}}
      aiex.dma_start_task(%t)
      aiex.dma_await_task(%t)
      aiex.npu.dma_wait)",
                                         attributes);
    return example_with({{"aiex.npu.dma_wait", task}}).findings[0].rule;
  };
  CHECK(with_task("issue_token = true, repeat_count = 2 : i32") == check::Rule::not_followed);
  CHECK(with_task("issue_token = true, repeat_count = 1 : i32") == check::Rule::input_too_short);
  CHECK(with_task("repeat_count = 2 : i32") == check::Rule::wait_without_token);
}

TEST_CASE("MLIR that cannot be played says which line is in the way") {
  const auto reason = [](Edits edits) {
    const check::CheckReport report = example_with(edits);
    CHECK(report.verdict == check::Verdict::unknown);
    return report.summary.substr(report.summary.rfind(": ") + 2);
  };
  CHECK(reason({{"to %for_ever", "to %read"}}) == "line 23 has a loop whose bounds are not constants.");
  CHECK(reason({{loop_start, "scf.if %flag {"}}) == "line 23 has locks that are used only on a condition.");
  CHECK(reason({{"%tile, DMA : 0)", "%tile, Core : 0)"}}) == "line 14 has a stream that does not join two DMAs.");
  CHECK(reason({{"aiex.npu.dma_wait", "aiex.npu.novel"}}) == "line 54 has aiex.npu.novel, which is not followed.");
  CHECK(reason({{"aie.flow", "aie.objectfifo @f"}}) == "it is not lowered yet, as input_with_addresses.mlir is.");
}

}  // namespace aieutil::testing
