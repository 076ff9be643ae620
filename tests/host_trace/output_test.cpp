#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "host_trace/tracing.hpp"

namespace aieutil::testing {
namespace {

class StringSink final : public host_trace::Sink {
 public:
  std::string bytes;

  bool write(std::string_view more) override {
    bytes += more;
    return true;
  }
};

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) { ::setenv(name, value.c_str(), 1); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { ::unsetenv(name_); }

 private:
  const char* name_;
};

TEST_CASE("a forced flush leaves a file that can be read while the program runs") {
  const Tracing tracing;
  AIEUTIL_TRACE_SCOPE(0, "open");
  AIEUTIL_TRACE_MARK(0, "mark");
  AIEUTIL_TRACE_FLUSH(true);
  const ReadBack read(tracing.files());
  CHECK(read.names() == "mark open? ");
  CHECK(read.findings() == "cut_short ");
}

TEST_CASE("a thread's events are written once it has the flush interval's worth, and callbacks see them") {
  const Tracing tracing({.flush_events = 50});
  std::atomic<std::size_t> seen = 0;
  std::string last;
  AIEUTIL_TRACE_REGISTER_CALLBACK([&](const host_trace::Batch& batch) {
    AIEUTIL_TRACE_FLUSH(true);
    last = std::string(batch.events.back().name);
    seen += batch.events.size();
    seen.notify_all();
  });
  on_new_thread([&] {
    for (int mark = 0; mark < 50; ++mark) AIEUTIL_TRACE_MARK(0, "mark");
    for (std::size_t count = 0; count < 50; count = seen) seen.wait(count);
  });
  AIEUTIL_TRACE_STOP();
  CHECK(seen == 50);
  CHECK(last == "mark");
}

TEST_CASE("files rotate at their size, spans cross the parts, and a missing part is noticed") {
  const Tracing tracing({.max_file_bytes = 4096});
  {
    AIEUTIL_TRACE_SCOPE(0, "all");
    for (int mark = 0; mark < 3000; ++mark) AIEUTIL_TRACE_MARK(0, "m", mark);
  }
  const ReadBack read = tracing.stop_and_read();
  CHECK(read.spans.size() == 3001);
  CHECK(read.names().ends_with("all "));
  CHECK(read.findings().empty());
  std::vector<SharedSource> files = tracing.files();
  REQUIRE(files.size() > 3);
  for (const SharedSource& file : files) CHECK(file->size() <= 4096);
  CHECK(ReadBack({files[1]}).findings() == "missing_part missing_part ");
  files.erase(files.begin() + 1);
  CHECK(ReadBack(files).names() == Containing{"all? "});
}

TEST_CASE("a file cut at any byte gives the events before the cut, and says that it was cut") {
  const Tracing tracing;
  for (int mark = 0; mark < 20; ++mark) AIEUTIL_TRACE_MARK(0, "m", "text");
  AIEUTIL_TRACE_STOP();
  const std::string whole = tracing.files().at(0)->head(1 << 20);
  std::size_t marks = 0;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const ReadBack read({memory_source("cut", whole.substr(0, size))});
    CHECK(read.findings() == "cut_short ");
    CHECK(read.spans.size() - marks <= 1);
    marks = read.spans.size();
  }
  CHECK(marks == 20);
}

TEST_CASE("a file of two traces, cut at any byte of the second, is cut short and keeps the first") {
  const Tracing tracing;
  AIEUTIL_TRACE_MARK(0, "first");
  AIEUTIL_TRACE_STOP();
  const std::size_t first_size = tracing.files().at(0)->size();
  REQUIRE(AIEUTIL_TRACE_INIT({.path = tracing.path_of("host-%p.spans")}));
  AIEUTIL_TRACE_MARK(0, "second");
  CHECK(tracing.stop_and_read().names() == "first second ");
  const std::string whole = tracing.files().at(0)->head(1 << 20);
  REQUIRE(whole.size() > first_size);
  for (std::size_t size = first_size + 1; size < whole.size(); ++size) {
    const ReadBack read({memory_source("cut", whole.substr(0, size))});
    CHECK(read.findings() == "cut_short ");
    CHECK(read.names().starts_with("first "));
  }
}

TEST_CASE("a sink's trace says that a child's is missing from it" *
          doctest::skip(under_thread_sanitizer || is_emulated())) {
  const auto sink = std::make_shared<StringSink>();
  AIEUTIL_TRACE_BIND_OUTPUT(sink);
  REQUIRE(AIEUTIL_TRACE_INIT({.path = ""}));
  const pid_t child = ::fork();
  if (child == 0) {
    AIEUTIL_TRACE_MARK(0, "child");
    ::_exit(0);
  }
  ::waitpid(child, nullptr, 0);
  AIEUTIL_TRACE_STOP();
  CHECK(ReadBack({memory_source("sink", sink->bytes)}).findings() == "missing_part ");
}

TEST_CASE("a sink bound late gets a whole trace of its own, besides the file") {
  const Tracing tracing;
  const auto sink = std::make_shared<StringSink>();
  for (int round = 0; round < 2; ++round) {
    AIEUTIL_TRACE_MARK(0, "mark");
    if (round == 0) AIEUTIL_TRACE_BIND_OUTPUT(sink);
  }
  CHECK(tracing.stop_and_read().names() == "mark mark ");
  const ReadBack read({memory_source("sink", sink->bytes)});
  CHECK(read.names() == "mark ");
  CHECK(read.findings().empty());
}

TEST_CASE("a sink can take the place of the file") {
  const auto sink = std::make_shared<StringSink>();
  AIEUTIL_TRACE_BIND_OUTPUT(sink);
  REQUIRE(AIEUTIL_TRACE_INIT({.path = ""}));
  AIEUTIL_TRACE_MARK(0, "mark");
  AIEUTIL_TRACE_STOP();
  CHECK(ReadBack({memory_source("sink", sink->bytes)}).names() == "mark ");
}

TEST_CASE("the variables that record sets override the config, and a second trace overwrites nothing") {
  const ScratchFolder capture;
  const host_spans::Variable file = host_spans::tracing_variables(capture.path()).at(0);
  const ScopedVariable path(file.name.c_str(), file.value);
  const ScopedVariable channels("AIEUTIL_TRACE_CHANNELS", "0x2");
  std::vector<SharedSource> files;
  for (int round = 0; round < 2; ++round) {
    const Tracing elsewhere;
    AIEUTIL_TRACE_MARK(0, "off");
    AIEUTIL_TRACE_MARK(1, "on");
    CHECK(elsewhere.files().empty());
  }
  for (const std::string& name : host_spans::host_trace_files(capture.path()))
    files.push_back(open_source(capture.path_of(name)));
  CHECK(ReadBack(files).names() == "on on ");
}

TEST_CASE("a wrong setting or path is refused, and nothing is traced") {
  const ScratchFolder folder;
  CHECK_FALSE(AIEUTIL_TRACE_INIT({.path = folder.path_of("absent/file")}));
  CHECK_FALSE(AIEUTIL_TRACE_INIT({.path = "", .buffer_events = 1000}));
  const ScopedVariable level("AIEUTIL_TRACE_LEVEL", "high");
  CHECK_FALSE(AIEUTIL_TRACE_INIT({.path = ""}));
  AIEUTIL_TRACE_ENABLE(host_trace::all_channels);
  CHECK_FALSE(host_trace::is_on(0));
}

}  // namespace
}  // namespace aieutil::testing
