/* What passes between `aieutil record` and the library that it preloads into an application.
 *
 * Each paused call is a connection to a socket of packets. The library says BEFORE, and record answers GO. The library
 * makes the call and says AFTER, and record answers GO or AGAIN. Before either answer record may ask to READ. */
#ifndef AIEUTIL_PRELOAD_PROTOCOL_H
#define AIEUTIL_PRELOAD_PROTOCOL_H

#include <stdint.h>

/* "DRIVER:NUMBERS:PATH": how the DRM driver's name begins, two hexadecimal digits for each ioctl, and the socket. */
#define AIEUTIL_PAUSE_VARIABLE "AIEUTIL_PAUSE"

enum {
  /* `value` is the ioctl's low byte or AIEUTIL_PAUSE_EXIT, and `address` its argument. An exit has no AFTER. */
  AIEUTIL_PAUSE_BEFORE = 1,
  /* `value` is errno, or 0. */
  AIEUTIL_PAUSE_AFTER,
  /* `value` bytes at `address`. */
  AIEUTIL_PAUSE_READ,
  /* The answer to READ. The bytes follow in the same packet, unless they cannot be read. */
  AIEUTIL_PAUSE_BYTES,
  AIEUTIL_PAUSE_GO,
  /* Record itself made the call fail, and no longer would. */
  AIEUTIL_PAUSE_AGAIN,

  AIEUTIL_PAUSE_EXIT = 0x100,
  AIEUTIL_PAUSE_LONGEST_READ = 0x8000
};

struct AieutilPauseMessage {
  uint32_t kind;
  uint32_t value;
  uint64_t address;
};

#endif
