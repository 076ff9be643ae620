/* Preloaded by `aieutil record`. It pauses the application around the ioctls that load, reset or end a design, so that
 * record is off the array during them and has configured it straight after. Whatever becomes of record, each call is
 * made and gives the driver's result. It keeps no descriptor, thread or signal handler. */
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "preload/protocol.h"

enum {
  /* Of silence, after which record is given up. */
  patience_seconds = 30,
  /* The kernel may close a killed record's socket before its descriptors of the array. */
  time_to_die_ms = 100,
  longest_driver_name = 31
};

struct DrmVersion {
  int major, minor, patch;
  size_t name_length;
  char* name;
  size_t date_length;
  char* date;
  size_t description_length;
  char* description;
};

/* A connection to record, for one call. */
struct Line {
  int socket;
  pid_t recorder;
};

static pthread_once_t prepared = PTHREAD_ONCE_INIT;
static int (*next_ioctl)(int, unsigned long, ...);
static char driver[longest_driver_name + 1];
static bool is_paused_at[256];
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static atomic_bool record_is_gone;
/* The process that last made a paused call. A child of it has made none. */
static atomic_int caller;

static void prepare(void) {
  void* const symbol = dlsym(RTLD_NEXT, "ioctl");
  memcpy(&next_ioctl, &symbol, sizeof symbol);
  const char* const setting = getenv(AIEUTIL_PAUSE_VARIABLE);
  const char* const numbers = setting ? strchr(setting, ':') : NULL;
  const char* const path = numbers ? strchr(numbers + 1, ':') : NULL;
  if (!path || numbers - setting > longest_driver_name || strlen(path) > sizeof address.sun_path) return;
  memcpy(driver, setting, (size_t)(numbers - setting));
  memcpy(address.sun_path, path + 1, strlen(path));
  for (const char* digits = numbers + 1; digits + 1 < path; digits += 2) {
    const char pair[] = {digits[0], digits[1], '\0'};
    is_paused_at[strtoul(pair, NULL, 16) & 0xFFU] = true;
  }
}

static int call_driver(int descriptor, unsigned long request, void* argument) {
  return next_ioctl ? next_ioctl(descriptor, request, argument)
                    : (int)syscall(SYS_ioctl, descriptor, request, argument);
}

/* A graphics driver uses the same numbers. */
static bool belongs_to_driver(int descriptor) {
  char name[longest_driver_name + 1] = "";
  struct DrmVersion version = {.name_length = longest_driver_name, .name = name};
  const unsigned long drm_version = 0xC0006400UL | sizeof version << 16U;
  return call_driver(descriptor, drm_version, &version) == 0 && strncmp(name, driver, strlen(driver)) == 0;
}

static void hang_up(struct Line* line) {
  if (line->socket >= 0) close(line->socket);
  line->socket = -1;
}

static void give_up(struct Line* line) {
  hang_up(line);
  atomic_store(&record_is_gone, true);
  poll(NULL, 0, time_to_die_ms);
}

static struct Line dial(void) {
  struct Line line = {.socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
  struct ucred peer = {0};
  socklen_t size = sizeof peer;
  if (line.socket < 0) return line;
  if (connect(line.socket, (const struct sockaddr*)&address, sizeof address) != 0) {
    /* A record that ends in good order removes its socket. */
    errno == ECONNREFUSED ? give_up(&line) : hang_up(&line);
  } else if (getsockopt(line.socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
             (peer.uid != 0 && peer.uid != geteuid() && peer.uid != getuid())) {
    /* The other end gets to read this process's memory. */
    hang_up(&line);
  }
  line.recorder = peer.pid;
  return line;
}

static bool say(const struct Line* line, struct AieutilPauseMessage message, size_t bytes) {
  struct iovec parts[] = {{&message, sizeof message}, {(void*)(uintptr_t)message.address, bytes}};
  const struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2};
  return sendmsg(line->socket, &packet, MSG_NOSIGNAL) >= 0;
}

/* It waits in short turns, so that time in which the whole job was stopped does not count. */
static bool hear(const struct Line* line, struct AieutilPauseMessage* message) {
  enum { turn_ms = 2, turns_per_second = 1000 / turn_ms };
  for (int turn = 1; turn <= patience_seconds * turns_per_second; ++turn) {
    struct pollfd incoming = {.fd = line->socket, .events = POLLIN};
    if (poll(&incoming, 1, turn_ms) > 0) return recv(line->socket, message, sizeof *message, 0) == sizeof *message;
    /* A record that has been stopped alone would keep the load out. */
    if (turn % turns_per_second == 0 && line->recorder > 0) kill(line->recorder, SIGCONT);
  }
  return false;
}

/* Tells record, and serves it until it answers. Gives the answer, or 0 if there is none. */
static uint32_t consult(struct Line* line, uint32_t kind, uint32_t value, void* argument) {
  struct AieutilPauseMessage message = {.kind = kind, .value = value, .address = (uintptr_t)argument};
  if (line->socket < 0) return 0;
  for (bool said = say(line, message, 0); said && hear(line, &message);) {
    if (message.kind != AIEUTIL_PAUSE_READ) return message.kind;
    message.kind = AIEUTIL_PAUSE_BYTES;
    /* The kernel does the reading, so a bad address is an error and no crash. */
    said = (message.value <= AIEUTIL_PAUSE_LONGEST_READ && say(line, message, message.value)) || say(line, message, 0);
  }
  give_up(line);
  return 0;
}

static int call_with_pauses(int descriptor, unsigned long request, void* argument, int* error) {
  struct Line line = dial();
  atomic_store(&caller, getpid());
  consult(&line, AIEUTIL_PAUSE_BEFORE, request & 0xFFU, argument);
  for (;;) {
    const bool is_watched = line.socket >= 0;
    const int result = call_driver(descriptor, request, argument);
    const int failure = result < 0 ? errno : 0;
    const uint32_t answer = consult(&line, AIEUTIL_PAUSE_AFTER, (uint32_t)failure, argument);
    if (answer == AIEUTIL_PAUSE_AGAIN || (answer == 0 && is_watched && failure == EBUSY)) continue;
    hang_up(&line);
    if (failure != 0) *error = failure;
    return result;
  }
}

__attribute__((visibility("default"))) int ioctl(int descriptor, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* const argument = va_arg(rest, void*);
  va_end(rest);

  int error = errno;
  pthread_once(&prepared, prepare);
  const bool is_drm = (request >> 8U & 0xFFU) == 'd';
  if (!is_drm || !is_paused_at[request & 0xFFU] || atomic_load(&record_is_gone) || !belongs_to_driver(descriptor)) {
    errno = error;
    return call_driver(descriptor, request, argument);
  }
  /* A thread cannot be cancelled in the C library's ioctl. */
  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  const int result = call_with_pauses(descriptor, request, argument, &error);
  pthread_setcancelstate(cancel_state, &cancel_state);
  errno = error;
  return result;
}

/* Before the application can change its environment. */
__attribute__((constructor)) static void begin(void) { pthread_once(&prepared, prepare); }

/* The contexts that a process leaves open end with it. */
__attribute__((destructor)) static void end(void) {
  if (atomic_load(&caller) != getpid() || atomic_load(&record_is_gone)) return;
  struct Line line = dial();
  consult(&line, AIEUTIL_PAUSE_BEFORE, AIEUTIL_PAUSE_EXIT, NULL);
  hang_up(&line);
}
