#include "sim/model/archive.hpp"

#include "base/error.hpp"

namespace aieutil::sim {
namespace {

// A number takes seven bits to a byte, lowest first.
constexpr unsigned more_follows = 0x80;

}  // namespace

void require_intact(bool intact) {
  if (!intact) throw Error("the simulator's saved state is damaged");
}

void StateWriter::put_number(std::uint64_t number) {
  for (; number >= more_follows; number >>= 7) bytes_.push_back(static_cast<char>(number | more_follows));
  bytes_.push_back(static_cast<char>(number));
}

void StateWriter::put_text(std::string_view text) {
  put_number(text.size());
  bytes_ += text;
}

std::uint64_t StateReader::get_number() {
  std::uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    require_intact(!rest_.empty() && shift < 64);
    const auto byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    number |= std::uint64_t{byte & ~more_follows} << shift;
    if ((byte & more_follows) == 0) return number;
  }
}

std::string_view StateReader::get_text() {
  const std::uint64_t size = get_number();
  require_intact(size <= rest_.size());
  const std::string_view text = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return text;
}

}  // namespace aieutil::sim
