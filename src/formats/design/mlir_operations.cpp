#include "formats/design/mlir_operations.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/text_source.hpp"

namespace aieutil::design {
namespace {

/// Enough for any operation that sets up trace. The rest of a longer one, such as a table of weights, is dropped.
constexpr std::size_t most_mlir_tokens = 512;

/// A runtime sequence lists its trace slices, at about 20 tokens each.
constexpr std::size_t most_sequence_tokens = 1 << 17;

bool is_letter(char letter) { return (letter | ' ') >= 'a' && (letter | ' ') <= 'z'; }
bool is_word_part(char letter) {
  return is_letter(letter) || (letter >= '0' && letter <= '9') || letter == '_' || letter == '.' || letter == '-' ||
         letter == '$';
}

std::size_t token_length(std::string_view rest) {
  std::size_t length = 1;
  if (rest.starts_with("@\"")) return 1 + token_length(rest.substr(1));
  if (rest.front() == '"') {
    while (length < rest.size() && rest[length] != '"') length += rest[length] == '\\' ? 2U : 1U;
    return std::min(length + 1, rest.size());
  }
  if (is_word_part(rest.front()) || std::string_view("%@#!").find(rest.front()) != std::string_view::npos) {
    while (length < rest.size() && is_word_part(rest[length])) ++length;
  }
  return length;
}

/// Gathers tokens into operations. A bare word with a dot in it begins one, as does a quoted name before "(".
class OperationSplitter {
 public:
  explicit OperationSplitter(const std::function<void(const MlirOperation&)>& take) : take_(take) {}

  void add_line(std::string_view rest, std::uint64_t line) {
    while (!(rest = trim(rest)).empty() && !rest.starts_with("//")) {
      std::string_view token = rest.substr(0, token_length(rest));
      rest.remove_prefix(token.size());
      depth_ += token == "{" ? 1 : token == "}" ? -1 : 0;
      const bool quoted = token.starts_with('"');
      if (quoted) token = token.substr(1, std::max<std::size_t>(token.size(), 2) - 2);
      const bool is_name = quoted ? rest.starts_with('(') : !trim(rest).starts_with('=');
      if (is_name && token.find('.') != std::string_view::npos && is_letter(token.front())) {
        begin(token, line);
        continue;
      }
      const std::size_t limit = current_.name.ends_with("runtime_sequence") ? most_sequence_tokens : most_mlir_tokens;
      if (current_.tokens.size() == limit) current_.tokens.erase(current_.tokens.end() - 2);
      // A symbol is quoted if it begins with a digit or holds a blank.
      const bool quoted_symbol = !quoted && token.size() >= 3 && token.starts_with("@\"");
      current_.tokens.push_back(quoted_symbol ? "@" + std::string(token.substr(2, token.size() - 3))
                                              : std::string(token));
    }
  }

  void finish() { begin({}, 0); }

 private:
  void begin(std::string_view name, std::uint64_t line) {
    std::vector<std::string>& tokens = current_.tokens;
    std::string result;
    if (tokens.size() >= 2 && tokens.back() == "=" && tokens[tokens.size() - 2].starts_with('%')) {
      result = tokens[tokens.size() - 2];
      tokens.resize(tokens.size() - 2);
    }
    if (!current_.name.empty()) take_(current_);
    current_ = {.name = to_lower(name), .result = std::move(result), .line = line, .depth = depth_};
  }

  const std::function<void(const MlirOperation&)>& take_;
  MlirOperation current_;
  std::int64_t depth_ = 0;
};

}  // namespace

std::optional<std::string_view> MlirOperation::attribute(std::string_view key) const {
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (tokens[at] == key && tokens[at + 1] == "=") return tokens[at + 2];
  }
  return std::nullopt;
}

std::vector<std::string_view> MlirOperation::marked(char sigil) const {
  std::vector<std::string_view> found;
  for (const std::string& candidate : tokens) {
    if (candidate.starts_with(sigil)) found.emplace_back(candidate);
  }
  return found;
}

std::optional<std::uint64_t> mlir_integer(std::string_view token) {
  const bool negative = token.starts_with('-');
  const std::optional<std::uint64_t> size = parse_unsigned(token.substr(negative ? 1 : 0));
  return size && negative ? std::optional(0 - *size) : size;
}

void for_each_mlir_operation(const SharedSource& text, const std::function<void(const MlirOperation&)>& take) {
  OperationSplitter splitter(take);
  LineReader lines(text);
  while (const auto line = lines.next()) splitter.add_line(*line, lines.line_number());
  splitter.finish();
}

}  // namespace aieutil::design
