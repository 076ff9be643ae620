#include "base/error.hpp"

#include <system_error>

namespace aieutil {

Error system_error(std::string_view action, int error_number) {
  return Error("{}: {}", action, std::generic_category().message(error_number));
}

}  // namespace aieutil
