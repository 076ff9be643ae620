#include "measure/record/handshake.hpp"

#include <sys/socket.h>

#include "aieutil/handshake.h"

namespace aieutil::record {

Handshake::Handshake(const PrivateFolder& folder) : listener_(folder.path_of("ready"), SOCK_STREAM) {}

std::string Handshake::variable() const { return AIEUTIL_HANDSHAKE_VARIABLE "=" + listener_.path(); }

bool Handshake::is_awaited() {
  if (!caller_) caller_ = listener_.accept();
  return static_cast<bool>(caller_);
}

void Handshake::answer(bool measuring) {
  const char reply = measuring ? 1 : 0;
  ::send(caller_.get(), &reply, 1, MSG_NOSIGNAL);
  caller_ = {};
}

}  // namespace aieutil::record
