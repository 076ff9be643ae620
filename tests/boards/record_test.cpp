// `record` beside an application on a board. The application is a real process, and the test loads its designs.
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>

#include "boards/console.hpp"
#include "capture/capture_reader.hpp"

namespace aieutil::testing {
namespace {

/// A recording whose events are set beforehand, by the kernel's clock. The application ends with status 5.
class StagedRecording {
 public:
  StagedRecording() {
    console.write("app", R"(echo "$AIEUTIL_HANDSHAKE" > "$0.socket"; cat "$0.end"; exit 5)");
    for (const char* pipe : {"app.socket", "app.end"}) REQUIRE(::mkfifo(console.path_of(pipe).c_str(), 0600) == 0);
    at(0, [this] { std::ifstream(console.path_of("app.socket")) >> socket_path_; });
  }

  void at(int millisecond, std::function<void()> action) {
    board.kernel.after(milliseconds(millisecond), std::move(action));
  }
  void load_at(int millisecond) {
    at(millisecond, [this] { board.load(one_kernel("vek280").load()); });
  }
  /// The graph waits until the handshake has been answered.
  void shake_hands_at(int millisecond) {
    board.graph_runs = false;
    at(millisecond, [this] {
      sockaddr_un address{.sun_family = AF_UNIX};
      socket_path_.copy(address.sun_path, sizeof address.sun_path - 1);
      caller_ = FileDescriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0));
      CHECK(::connect(caller_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
    });
    at(millisecond + 2, [this] {
      char answer = 0;
      CHECK(::read(caller_.get(), &answer, 1) == 1);
      board.graph_runs = answer == 1;
    });
  }

  Outcome run_for(int length_ms) {
    at(length_ms, [this] {
      std::ofstream(console.path_of("app.end")).close();
      siginfo_t ended{};
      ::waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT);
    });
    return console.run(
        "record -o ~/c --set profile.tile_based_interface_tile_metrics=all:input_throughputs "
        "--set trace.tile_based_aie_tile_metrics=all:functions --set buffer_size=64K -- sh ~/app");
  }

  [[nodiscard]] std::string captured(std::string_view path) const { return console.pick("examine -i ~/c", path); }
  void check_whole_run() const {
    CHECK(captured("capture.complete") == "true");
    CHECK(captured("profile.tiles.metrics") == Containing{R"("bytes":65536)"});
    CHECK(captured("trace.streams.events") == Containing{R"("intervals":64,)"});
    CHECK(captured("trace.complete") == "true");
  }

  FakeVersal board;
  Console console{board.kernel};

 private:
  std::string socket_path_;
  FileDescriptor caller_;
};

}  // namespace

TEST_CASE("with the handshake a recording has the whole run, whatever was loaded before") {
  StagedRecording staged;
  SUBCASE("an empty board") { staged.load_at(3); }
  SUBCASE("a design that is loaded anew") {
    staged.board.load(one_kernel("vek280").load());
    staged.load_at(3);
  }
  SUBCASE("a design whose load is skipped") { staged.board.load(one_kernel("vek280").load()); }
  staged.shake_hands_at(6);
  const Outcome outcome = staged.run_for(12);
  CHECK(outcome.status == 5);
  CHECK(outcome.err.find("warning") == std::string::npos);
  CHECK(staged.captured("capture.notes") == "[]");
  staged.check_whole_run();
  CHECK(traces_left_on(staged.board) == "");
}

TEST_CASE("a design that is loaded already is measured from before the application starts") {
  StagedRecording staged;
  staged.board.load(one_kernel("vek280").load());
  CHECK(staged.run_for(4).err == Containing{"nothing was polled in the application's first 2 s"});
  staged.check_whole_run();
}

TEST_CASE("the partition is left alone while the application may be loading, and polled after that") {
  StagedRecording staged;
  staged.board.load(one_kernel("vek280").load());
  std::vector<unsigned> handouts;
  for (const int millisecond : {1, 1999, 2004})
    staged.at(millisecond, [&] { handouts.push_back(staged.board.zocl_handouts); });
  CHECK(staged.run_for(2005).status == 5);
  CHECK(handouts.at(1) == handouts.at(0));
  CHECK(handouts.at(2) > handouts.at(1));
  staged.check_whole_run();
}

TEST_CASE("clock samples enclose the application's whole life") {
  StagedRecording staged;
  staged.board.load(one_kernel("vek280").load());
  CHECK(staged.run_for(4).status == 5);
  const auto samples = capture::read_capture(staged.console.path_of("c"), {Part::clocks}).clock_samples;
  REQUIRE(samples.size() > 2);
  CHECK(samples.front().uptime == milliseconds(100'000));
  CHECK(samples.back().uptime >= milliseconds(100'004));
}

TEST_CASE("without the handshake a recording says that it may have missed the start") {
  StagedRecording staged;
  staged.load_at(3);
  const Outcome outcome = staged.run_for(8);
  CHECK(outcome.status == 5);
  CHECK(outcome.err == Containing{"the start of the graph may have been missed"});
  CHECK(staged.console.ok("examine -i ~/c") == Containing{"may have been missed"});
  CHECK(traces_left_on(staged.board) == "");
}

TEST_CASE("an application that loads no design gives an error and no capture") {
  StagedRecording staged;
  const Outcome outcome = staged.run_for(3);
  CHECK(outcome.status == 5);
  CHECK(outcome.err == Containing{"nothing was recorded: no design was seen"});
  CHECK(staged.console.run("examine -i ~/c").err == Containing{"No such file"});
}

TEST_CASE("a second load ends a recording, which keeps what it had and leaves the new design alone") {
  StagedRecording staged;
  staged.load_at(1);
  staged.shake_hands_at(2);
  staged.load_at(9);
  const Outcome outcome = staged.run_for(12);
  CHECK(outcome.status == 5);
  CHECK(outcome.err == Containing{"the design was replaced or removed during the recording"});
  CHECK(staged.captured("capture.complete") == "false");
  CHECK(staged.captured("profile.tiles.metrics") == Containing{R"("bytes":65536)"});
  CHECK(staged.captured("trace.complete") == "false");
  CHECK(traces_left_on(staged.board) == "");
}

TEST_CASE("a system call that fails beside an application ends the measurement, and not the application") {
  StagedRecording staged;
  staged.board.load(one_kernel("vek280").load());
  staged.at(3, [&] { staged.board.kernel.before_call(0, [] { return EIO; }); });
  const Outcome outcome = staged.run_for(8);
  CHECK(outcome.status == 5);
  CHECK(outcome.err == Containing{"Input/output error"});
  CHECK(staged.captured("capture.complete") == "false");
  CHECK(traces_left_on(staged.board) == "");
}

TEST_CASE("an error during a recording is in its capture, with its date and its kernel") {
  StagedRecording staged;
  staged.board.load(one_kernel("vek280").load());
  staged.at(2, [&] { staged.board.inject(fir_tile("vek280"), "DM_ADDRESS_OUT_OF_RANGE"); });
  CHECK(staged.run_for(4).status == 5);
  CHECK(staged.captured("asynchronous_errors.name") == R"(["fir"])");
  CHECK(staged.captured("asynchronous_errors") == staged.console.pick("examine -r error", "asynchronous_errors"));
}

}  // namespace aieutil::testing
