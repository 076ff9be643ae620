/* Stands where the C library's ioctl does, below any preloaded library, and passes each call on to the test. */
#include "driver.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct sockaddr_un address = {.sun_family = AF_UNIX};
static const char* driver_name = "";
static char message[256];

void use_driver(const char* socket, const char* name) {
  snprintf(address.sun_path, sizeof address.sun_path, "%s", socket);
  driver_name = name;
}

void begin_step(const char* step, unsigned handle) {
  snprintf(message, sizeof message, "%d:%u:%s", (int)getpid(), handle, step);
}

int ask_kernel(void) {
  int answer = 0;
  const int peer = socket(AF_UNIX, SOCK_SEQPACKET, 0);
  if (connect(peer, (const struct sockaddr*)&address, sizeof address) == 0) {
    if (write(peer, message, strlen(message)) < 0 || read(peer, &answer, sizeof answer) <= 0) answer = -EIO;
  }
  close(peer);
  return answer;
}

int ioctl(int descriptor, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  unsigned* const argument = va_arg(rest, unsigned*);
  va_end(rest);
  if (request == 0xC0406400) {
    char* name = NULL;
    memcpy(&name, &argument[6], sizeof name);
    strcpy(name, descriptor == 3 ? driver_name : "amdgpu");
    return 0;
  }
  const int answer = ask_kernel();
  if (answer < 0) return errno = -answer, -1;
  if (request == 0xC010644C) argument[3] = (unsigned)answer;
  if (request == 0xC0386440) argument[12] = (unsigned)answer;
  return 0;
}
