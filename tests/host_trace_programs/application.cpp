// An application that does one awkward thing, which its argument names, between spans. It ends with status 1 and a line
// on the standard output if it notices the library. tests/host_trace/process_test.cpp says what must be left.
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <aieutil/host_trace.hpp>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <thread>

namespace {

namespace trace = aieutil::host_trace;

const char* self = nullptr;
std::atomic<int> stage = 0;
bool traces_at_exit = false;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::printf("not so: %s\n", what);
  std::fflush(stdout);
  ::_exit(1);
}

void spans(int count) {
  for (int span = 0; span < count; ++span) {
    AIEUTIL_TRACE_SCOPE(0, "work");
  }
}

struct Farewell {
  ~Farewell() {
    if (!traces_at_exit) return;
    spans(7);
    std::printf("farewell\n");
  }
} farewell;

void reach(int number) {
  stage = number;
  stage.notify_all();
}

long count_entries(const char* folder) { return std::distance(std::filesystem::directory_iterator(folder), {}); }

void wait_for_success(pid_t child) {
  int status = 0;
  expect(::waitpid(child, &status, 0) == child && status == 0, "the child succeeds");
}

template <typename Action>
void in_child(Action action, pid_t (*make)() = ::fork) {
  const pid_t child = make();
  if (child != 0) return wait_for_success(child);
  action();
  ::_exit(0);
}

/// Runs `action` on a thread that outlives the main one.
void after_main_thread(void (*action)()) {
  std::thread([action, main_thread = ::pthread_self()] {
    ::pthread_join(main_thread, nullptr);
    action();
  }).detach();
  ::pthread_exit(nullptr);
}

void close_all_from(int first) {
  for (int descriptor = first; descriptor < 300; ++descriptor) ::close(descriptor);
}

void write_own_file_beside_spans(int descriptor) {
  spans(7);
  AIEUTIL_TRACE_FLUSH(true);
  AIEUTIL_TRACE_STOP();
  expect(::lseek(descriptor, 0, SEEK_END) == 0, "the application's file stays empty");
}

int open_own_file() { return ::open("own", O_WRONLY | O_CREAT, 0600); }

/// Starts again with no `close_range`, as before Linux 5.9.
void restart_on_old_kernel() {
  AIEUTIL_TRACE_STOP();
  constexpr unsigned close_range_call = 436;
  std::array<sock_filter, 4> filter{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                     BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, close_range_call, 0, 1),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{filter.size(), filter.data()};
  ::prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
  ::prctl(PR_SET_SECCOMP, long{SECCOMP_MODE_FILTER}, &program);
  AIEUTIL_TRACE_INIT();
}

void replace_all_descriptors() {
  const int own = open_own_file();
  for (int descriptor = 3; descriptor < 300; ++descriptor) ::dup2(own, descriptor);
  write_own_file_beside_spans(own);
  for (int descriptor = 3; descriptor < 300; ++descriptor) expect(::close(descriptor) == 0, "no descriptor is closed");
}

void limit(int resource, rlim_t most) {
  const rlimit limits{most, most};
  ::setrlimit(resource, &limits);
}

void use_plugin(const char* path) {
  void* const plugin = ::dlopen(path, RTLD_NOW);
  expect(plugin != nullptr, "the plugin loads");
  // The thread ends after the plugin's code is gone.
  std::thread user([&] {
    reinterpret_cast<void (*)(int)>(::dlsym(plugin, "record_spans"))(4);
    reach(1);
    stage.wait(1);
  });
  stage.wait(0);
  ::dlclose(plugin);
  expect(::dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr, "the plugin is unloaded");
  reach(2);
  user.join();
  spans(3);
}

void on_timer(void (*handler)(int)) {
  std::signal(SIGALRM, handler);
  const itimerval often{{0, 200}, {0, 200}};
  ::setitimer(ITIMER_REAL, &often, nullptr);
}

void record_in_handlers() {
  on_timer([](int) {
    spans(1);
    ++stage;
  });
  std::uint64_t recorded = 100;
  for (; stage < 200; ++recorded) spans(1);
  std::signal(SIGALRM, SIG_IGN);
  AIEUTIL_TRACE_STOP();
  const trace::Statistics counts = trace::statistics();
  expect(counts.written_events + counts.lost_events == 2 * (recorded + static_cast<unsigned>(stage)),
         "each event is written or counted");
}

void block_the_writer() {
  AIEUTIL_TRACE_REGISTER_CALLBACK([](const trace::Batch&) {
    if (stage == 0) reach(1);
    stage.wait(1);
  });
  AIEUTIL_TRACE_FLUSH(false);
  stage.wait(0);
}

void daemonise() {
  const int output = ::dup(STDOUT_FILENO);
  expect(::daemon(0, 0) == 0, "it becomes a daemon");
  ::dup2(output, STDOUT_FILENO);
  close_all_from(3);
  expect(count_entries("/proc/self/task") == 1, "a child has no thread of the library before it records");
  spans(7);
}

// clang-format off
const std::map<std::string_view, void (*)()> deeds{
    {"nothing", [] {}},
    {"pthread_exit", [] { ::pthread_exit(nullptr); }},
    {"record after main's end", [] { after_main_thread([] { spans(7); }); }},
    {"SIGTERM after main's end", [] { after_main_thread([] { ::kill(::getpid(), SIGTERM); ::pause(); }); }},
    {"record in exit after main's end", [] { traces_at_exit = true; after_main_thread([] {}); }},
    {"record in exit", [] { traces_at_exit = true; }},
    {"exit on another thread", [] { std::thread([] { spans(7); std::exit(0); }).detach(); ::pause(); }},
    {"exit in a callback", [] {
       AIEUTIL_TRACE_REGISTER_CALLBACK([](const trace::Batch&) { std::exit(0); });
       AIEUTIL_TRACE_FLUSH(true);
     }},
    {"cancel a flush", [] {
       std::thread([] { ::pthread_cancel(::pthread_self()); spans(7); AIEUTIL_TRACE_FLUSH(true); }).join();
     }},
    {"wait for a signal", [] {
       sigset_t term;
       ::sigemptyset(&term);
       ::sigaddset(&term, SIGTERM);
       ::pthread_sigmask(SIG_BLOCK, &term, nullptr);
       ::kill(::getpid(), SIGTERM);
       AIEUTIL_TRACE_FLUSH(true);
       expect(::sigwaitinfo(&term, nullptr) == SIGTERM, "the signal is the application's");
     }},
    {"record in handlers", record_in_handlers},
    {"keep errno", [] {
       std::thread([] { errno = EDOM; spans(7); AIEUTIL_TRACE_FLUSH(true); expect(errno == EDOM, "errno is kept"); }).join();
     }},

    {"closefrom", [] { close_all_from(3); write_own_file_beside_spans(open_own_file()); }},
    {"dup2 over all", replace_all_descriptors},
    {"closefrom on an old kernel", [] { restart_on_old_kernel(); close_all_from(3); write_own_file_beside_spans(open_own_file()); }},
    {"dup2 on an old kernel", [] { restart_on_old_kernel(); replace_all_descriptors(); }},
    {"data in descriptor 2", [] {
       ::close(STDERR_FILENO);
       const int own = open_own_file();
       AIEUTIL_TRACE_FLUSH(true);
       limit(RLIMIT_FSIZE, 200);
       write_own_file_beside_spans(own);
     }},
    {"chdir", [] {
       ::mkdir("elsewhere", 0700);
       expect(::chdir("elsewhere") == 0, "it changes its directory");
       AIEUTIL_TRACE_INIT({.max_file_bytes = 4096});
       spans(2000);
       AIEUTIL_TRACE_STOP();
       expect(count_entries(".") == 0, "no part lands in the new directory");
     }},
    {"full disk", [] { AIEUTIL_TRACE_FLUSH(true); limit(RLIMIT_FSIZE, std::filesystem::file_size("run.spans")); spans(7); }},
    {"full disk at a restart", [] {
       AIEUTIL_TRACE_STOP();
       limit(RLIMIT_FSIZE, std::filesystem::file_size("run.spans"));
       expect(!AIEUTIL_TRACE_INIT(), "the start fails");
     }},
    {"pipe with no reader", [] {
       std::array<int, 2> ends{};
       expect(::pipe(ends.data()) == 0, "there is a pipe");
       ::unsetenv("AIEUTIL_TRACE_FILE");
       expect(AIEUTIL_TRACE_INIT({.path = "/proc/self/fd/" + std::to_string(ends[1])}), "it traces into the pipe");
       ::close(ends[0]);
       spans(7);
       AIEUTIL_TRACE_STOP();
       expect(trace::statistics().lost_events == 14, "the events are counted as lost");
     }},

    {"restart", [] { AIEUTIL_TRACE_STOP(); spans(50); AIEUTIL_TRACE_INIT(); spans(7); }},
    {"seven", [] { spans(7); }},
    {"execl", [] { ::execl(self, self, "seven", "only", nullptr); }},
    {"execlp", [] { ::execlp("env", "env", self, "seven", "only", nullptr); }},
    {"execle", [] {
       const std::array<const char*, 2> variables{"AIEUTIL_TRACE_FILE=run.spans"};
       ::execle(self, self, "seven", "only", nullptr, variables.data());
     }},
    {"unseen exec", [] {
       AIEUTIL_TRACE_FLUSH(true);
       const std::array<const char*, 4> arguments{self, "seven", "only"};
       ::syscall(SYS_execve, self, arguments.data(), environ);
     }},
    {"failed exec", [] {
       AIEUTIL_TRACE_SCOPE(0, "work");
       expect(::execl("absent", "absent", nullptr) == -1 && errno == ENOENT, "the exec says why it failed");
       spans(6);
     }},
    {"kill after a failed exec", [] { ::execl("absent", "absent", nullptr); ::raise(SIGKILL); }},
    {"_exit", [] { ::_exit(0); }},
    {"quick_exit", [] { std::quick_exit(0); }},
    {"_exit in a handler", [] { std::signal(SIGTERM, [](int) { ::_Exit(0); }); ::raise(SIGTERM); }},
    {"unseen _exit", [] { AIEUTIL_TRACE_FLUSH(true); spans(7); ::syscall(SYS_exit_group, 0); }},
    {"kill", [] { AIEUTIL_TRACE_FLUSH(true); spans(7); ::raise(SIGKILL); }},

    {"child with _exit", [] { in_child([] { spans(7); }); }},
    {"child with exit", [] { in_child([] { spans(7); std::exit(0); }); }},
    {"child with an unseen _exit", [] { in_child([] { spans(7); ::syscall(SYS_exit_group, 0); }); }},
    {"child without spans", [] { in_child([] { ::execlp("true", "true", nullptr); }); }},
    {"child without a file", [] { in_child([] { limit(RLIMIT_NOFILE, 0); spans(7); }); }},
    {"grandchild", [] { in_child([] { spans(3); in_child([] { spans(4); }); }); }},
    {"child without handlers", [] {
       in_child([] { spans(7); std::exit(0); }, [] { return static_cast<pid_t>(::syscall(SYS_clone, SIGCHLD, 0L, 0L, 0L, 0L)); });
     }},
    {"fork in a callback", [] {
       AIEUTIL_TRACE_REGISTER_CALLBACK([](const trace::Batch&) { in_child([] { spans(7); }); });
       AIEUTIL_TRACE_FLUSH(true);
     }},
    {"fork while a callback waits", [] { block_the_writer(); in_child([] { spans(7); }); reach(2); }},
    {"vfork", [] {
       const pid_t child = ::vfork();
       if (child == 0) ::execl(self, self, "seven", "only", nullptr);
       if (child == 0) ::_exit(1);
       wait_for_success(child);
     }},
    {"helper after a stop", [] {
       AIEUTIL_TRACE_STOP();
       expect(std::system((std::string(self) + " seven only").c_str()) == 0, "the helper runs");
     }},
    {"daemon", daemonise},
    {"plugin that shares the library", [] { use_plugin(SHARING_PLUGIN); }},
    {"plugin with its own library", [] { use_plugin(SEPARATE_PLUGIN); }},
};
// clang-format on

}  // namespace

int main(int count, char** arguments) {
  self = arguments[0];
  if (count == 2) spans(100);
  deeds.at(arguments[1])();
}
