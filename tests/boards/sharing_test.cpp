// What commands owe to the other users of a Versal board, and to its kernel.
#include "boards/console.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view count_words = "--set profile.tile_based_interface_tile_metrics=all:input_throughputs";

/// Two designs side by side, each in a slot of its own. Their kernels are at (10,3) and (26,3).
struct TwoPartitions {
  TwoPartitions() {
    console.write("design.json", one_kernel("vek280").load()->loaded_design()->metadata);
    const auto create = [&](std::uint64_t iterations, const std::string& uuid, std::uint8_t first) {
      const FakeXclbin xclbin{.uuid = uuid, .has_logic = false, .columns = Partition{ArrayColumn{first}, 16}};
      return board.create_context(one_kernel("vek280", iterations).load(), xclbin).value;
    };
    west = create(4, numbered_uuid(1), 0);
    east = create(8, numbered_uuid(2), 16);
  }

  FakeVersal board{release_2025_2};
  Console console{board.kernel};
  std::int64_t west = 0;
  std::int64_t east = 0;
};

}  // namespace

TEST_CASE("each command opens zocl's node once and takes one descriptor, however long it polls") {
  for (const VersalRelease release : {release_2022_1, release_2023_2, release_2024_2, release_2025_2}) {
    FakeVersal board(release);
    board.load(one_kernel("vek280", 4).load());
    const Console console(board.kernel);
    const std::vector<std::string> lines{
        fmt::format("configure profile {}", count_words),
        "configure trace --set tile_based_aie_tile_metrics=all:functions --set buffer_size=64K",
        "configure --show",
        "examine -r host platform profile aie bottleneck --watch 0.002 --duration 0.006",
        "examine -r all trace",
        "record -o ~/c --duration 0.02",
        "configure --off"};
    for (const std::string& line : lines) {
      INFO(std::string(release.kernel), ": ", line);
      board.node_opens = board.zocl_handouts = board.list_handouts = 0;
      const std::size_t records = board.kernel.log_records();
      console.ok(line);
      CHECK(board.node_opens == 1);
      CHECK(board.zocl_handouts + board.list_handouts == 1);
      // One line each to open and close the node, and two each to open and end the context.
      CHECK(board.kernel.log_records() - records <= 6);
    }
    CHECK(board.load(one_kernel("vek280").load()) == 0);
    CHECK(board.surplus_drops == (release.has_partition_list ? 0 : lines.size()));
  }
}

TEST_CASE("polling does not push an error's record out of the kernel log") {
  FakeVersal board(release_2024_2);
  board.load(one_kernel("vek280", 1).load());
  const Console console(board.kernel);
  console.ok(fmt::format("configure profile {}", count_words));
  board.inject(fir_tile("vek280"), "DM_ADDRESS_OUT_OF_RANGE");
  const std::string before = console.pick("examine -r error", "asynchronous_errors");
  console.ok(fmt::format("examine -r profile --duration {}", 0.001 * FakeKernel::log_capacity));
  CHECK(console.pick("examine -r error", "asynchronous_errors") == before);
}

TEST_CASE("another process's load is refused while a command has the partition, unless zocl would skip it") {
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  const Console console(board.kernel);
  std::vector<int> errors;
  for (const bool forced : {true, false})
    board.kernel.after(milliseconds(2),
                       [&, forced] { errors.push_back(board.load(one_kernel("vek280").load(), {}, forced)); });
  console.ok(fmt::format("record -o ~/c --duration 0.004 {}", count_words));
  CHECK(errors == std::vector{EBUSY, 0});
  CHECK(console.pick("examine -i ~/c", "profile.tiles.metrics") == Containing{R"("bytes":65536)"});
  CHECK(board.load(one_kernel("vek280").load()) == 0);
}

TEST_CASE("a partition that is being torn down is not taken from the list") {
  FakeVersal board(release_2025_2);
  board.load(one_kernel("vek280").load());
  board.begin_reset();
  const Outcome outcome = Console(board.kernel).run("examine -r aie");
  CHECK(outcome.status == 1);
  CHECK(outcome.err == Containing{"is being reset"});
  CHECK(board.list_handouts == 0);
}

TEST_CASE("with several xclbins loaded the metadata is left unread, and the AI Engine's is the one that is named") {
  FakeVersal board;
  board.load(one_kernel("vek280").load());
  board.load(one_kernel("vek280").load(), {.uuid = numbered_uuid(7), .has_logic = false, .is_array_only = true});
  const Console console(board.kernel);
  CHECK(console.pick("examine -r platform", "platforms.xclbin_uuid") == fmt::format(R"(["{}"])", numbered_uuid(7)));
  CHECK(console.ok("examine -r aie") == Containing{"--design"});

  console.write("design.json", board.partition().silicon().loaded_design()->metadata);
  console.ok(fmt::format("configure profile --design ~/design.json {}", count_words));
  board.run();
  CHECK(console.pick("examine -r profile", "profile.tiles.metrics") == Containing{R"("bytes":65536)"});
  CHECK(console.pick("examine -r profile", "capture.notes") == "[]");
}

TEST_CASE("a load into another slot leaves a configuration in force") {
  FakeVersal board(release_2025_2);
  board.load(one_kernel("vek280").load(), {.uuid = numbered_uuid(7), .has_logic = false, .is_array_only = true});
  const Console console(board.kernel);
  console.ok(fmt::format("configure profile {}", count_words));
  CHECK(board.load(nullptr) == 0);
  board.run();
  CHECK(console.pick("examine -r profile", "profile.tiles.metrics") == Containing{R"("bytes":65536)"});
}

TEST_CASE("of several partitions none is chosen in silence") {
  const TwoPartitions two;
  for (const char* line : {"examine -r aie", "examine -r profile", "configure --off", "configure --show",
                           "configure profile --set tile_based_aie_metrics=all:stalls", "record -o ~/c --duration 1"}) {
    const Outcome outcome = two.console.run(line);
    CHECK_MESSAGE(outcome.status == 1, std::string(line));
    CHECK(outcome.err == Containing{"2 partitions; choose one with --partition 0 or --partition 16"});
  }
  CHECK(two.console.run("examine -r aie --partition 5").err == Containing{"no partition begins at column 5"});
  CHECK(two.console.run("examine -r aie --partition west").status == 2);
  two.console.ok("examine -r error host platform");
  CHECK(two.console.pick("examine -r aie-partitions", "aie_partitions.partitions.start_col") == "[0,16]");
  CHECK(two.board.list_handouts == 0);
}

TEST_CASE("each partition has a configuration of its own, which is cleaned up when the partition has gone") {
  TwoPartitions two;
  for (const int first : {0, 16}) {
    two.console.ok(fmt::format("configure profile --partition {} --design ~/design.json {}", first, count_words));
  }
  two.console.ok(
      "configure trace --partition 16 --design ~/design.json --set buffer_size=64K "
      "--set tile_based_aie_tile_metrics=all:functions");
  two.board.kernel.sleep(milliseconds(1));
  // 4 and 8 iterations of 1,024 bytes.
  CHECK(two.console.pick("examine -r profile --partition 0", "profile.tiles.metrics") == Containing{R"("bytes":4096)"});
  CHECK(two.console.pick("examine -r profile --partition 16", "profile.tiles.metrics") ==
        Containing{R"("bytes":8192)"});
  CHECK(two.console.run("examine -r trace --partition 0").err == Containing{"no trace is configured"});
  CHECK(two.console.pick("examine -r trace --partition 16", "trace.streams.module") == R"(["core","memory"])");

  CHECK(two.board.end_context(two.east) == 0);
  two.console.ok("configure --off");
  CHECK(traces_left_on(two.board) == "");
}

TEST_CASE("a zocl that tells no version is taken for 2022.1 only if its files say so") {
  for (const auto& [minor, works] : {std::pair{12, false}, std::pair{13, true}, std::pair{20, false}}) {
    FakeVersal board({.zocl_minor = minor, .kernel = "5.15.19", .tells_version = false});
    board.load(one_kernel("vek280").load());
    const Outcome outcome = Console(board.kernel).run("examine -r aie");
    CHECK(outcome.status == (works ? 0 : 1));
    if (!works) CHECK(outcome.err == Containing{"zocl 0.0 are not known"});
  }
}

}  // namespace aieutil::testing
