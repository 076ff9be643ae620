/* Lets `aieutil record` set up before an application's graph starts. For C and C++; there is nothing to link. */
#ifndef AIEUTIL_HANDSHAKE_H
#define AIEUTIL_HANDSHAKE_H

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* `record` sets this to the path of a socket. Connecting says "my design is loaded"; the answer is one byte. */
#define AIEUTIL_HANDSHAKE_VARIABLE "AIEUTIL_HANDSHAKE"

/* Call it after loading the design and before running the graph. Under `aieutil record` it returns 1 once counters and
 * trace are set up. Otherwise, or if `record` ends meanwhile, it returns 0 at once. */
static inline int aieutil_wait_until_ready(void) {
  const char* path = getenv(AIEUTIL_HANDSHAKE_VARIABLE);
  struct sockaddr_un address;
  char answer = 0;
  int peer = -1;
  if (!path || strlen(path) >= sizeof address.sun_path) return 0;
  memset(&address, 0, sizeof address);
  address.sun_family = AF_UNIX;
  memcpy(address.sun_path, path, strlen(path));
  peer = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (peer < 0) return 0;
  if (connect(peer, (const struct sockaddr*)&address, sizeof address) == 0) {
    while (read(peer, &answer, 1) < 0 && errno == EINTR) {
    }
  }
  close(peer);
  return answer == 1;
}

#endif
