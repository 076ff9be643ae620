/* An application that makes XRT's ioctls. Usage: program SOCKET old-zocl|zocl|amdxdna STEP[:VALUE]...
 * It ends with status 99 if a call fails, and otherwise with 5. */
#include <aieutil/handshake.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "driver.h"

enum { node = 3, graphics_node = 4 };

static unsigned handles[64];
static unsigned open_contexts = 0;

/* Leaves zocl's argument for a load. */
static void read_xclbin(const char* name, uint64_t flags, uint64_t load[8]) {
  static char bytes[1 << 20];
  FILE* const file = fopen(name, "rb");
  load[0] = file && fread(bytes, 1, sizeof bytes, file) != 0 ? (uintptr_t)bytes : 8;
  load[1] = flags;
  if (file) fclose(file);
}

static int is(const char* step, const char* name) {
  return strcspn(step, ":") == strlen(name) && strncmp(step, name, strlen(name)) == 0;
}

static int on_zocl(const char* step, const char* value, int is_old) {
  uint64_t load[8] = {0};
  uint32_t words[4] = {open_contexts ? handles[open_contexts - 1] : 0, *value ? (uint32_t)atoi(value) : 1};
  if (is(step, "take")) return is_old ? ioctl(node, 0xC00C6451, &words[1]) : ioctl(node, 0xC0106459, words);
  if (is(step, "reset")) return is_old ? ioctl(node, 0xC0046452, &words[1]) : ioctl(node, 0xC008645A, words);
  if (is(step, "end")) return --open_contexts, ioctl(node, 0xC004644D, words);
  read_xclbin(value, is(step, "force") ? 4 : 0, load);
  if (!is(step, "context")) return ioctl(node, is_old ? 0xC040644A : 0xC040644B, load);
  uint64_t context[2] = {(uintptr_t)load};
  const int result = ioctl(node, 0xC010644C, context);
  handles[open_contexts++] = (unsigned)(context[1] >> 32U);
  return result;
}

static int on_amdxdna(const char* step, const char* value) {
  uint32_t words[14] = {[9] = (uint32_t)atoi(value)};
  if (is(step, "end")) return words[0] = handles[--open_contexts], ioctl(node, 0xC0086441, words);
  const int result = ioctl(is(step, "draw") ? graphics_node : node, 0xC0386440, words);
  if (is(step, "context")) handles[open_contexts++] = words[12];
  return result;
}

int main(int argc, char** argv) {
  const int is_npu = strcmp(argv[2], "amdxdna") == 0;
  use_driver(argv[1], is_npu ? "amdxdna_accel_driver" : "zocl");
  for (int at = 3; at < argc; ++at) {
    const char* const step = argv[at];
    const char* const value = strchr(step, ':') ? strchr(step, ':') + 1 : "";
    begin_step(step, open_contexts ? handles[open_contexts - 1] : 0);
    if (is(step, "nap")) {
      usleep((useconds_t)atoi(value));
    } else if (is(step, "crash")) {
      _exit(5);
    } else if (is(step, "handshake")) {
      if (!aieutil_wait_until_ready()) return 99;
    } else if (is(step, "run") || is(step, "cue")) {
      ask_kernel();
    } else if (is(step, "junk")) {
      if (on_zocl("load", "", 0) != -1 || errno != EFAULT) return 99;
    } else if ((is_npu ? on_amdxdna(step, value) : on_zocl(step, value, strcmp(argv[2], "old-zocl") == 0)) != 0) {
      return perror(step), 99;
    }
  }
  return 5;
}
