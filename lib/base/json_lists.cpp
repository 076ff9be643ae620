#include "base/json_lists.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "base/units.hpp"

namespace aieutil {
namespace {

constexpr std::size_t most_held_json = std::size_t{64} << 20;

/// Knows only strings and brackets, which is enough to find where an element ends. `parse_json` judges every piece.
class ListCutter {
 public:
  ListCutter(std::string file, const LongLists& lists)
      : file_(std::move(file)), lists_(lists), quoted_key_(fmt::format("\"{}\"", lists.key)) {}

  void add(std::string_view text) {
    for (const char letter : text) {
      const bool is_syntax = !in_string_;
      in_string_ ^= letter == '"' && !escaped_;
      escaped_ = in_string_ && letter == '\\' && !escaped_;
      depth_ == 0 ? add_outside(letter, is_syntax) : add_to_list(letter, is_syntax);
      if (letter == '\n') ++lines_;
    }
    if (rest_.size() + element_.size() > most_held_json) {
      throw Error("{}:{}: over the limit of {} for all but the elements of {}; check that this is the right file",
                  file_, lines_ + 1, format_bytes(most_held_json), quoted_key_);
    }
  }

  JsonField finish() {
    if (depth_ != 0) {
      throw Error("{}:{}: not valid JSON: the file is cut short inside the list {}", file_, lines_ + 1, quoted_key_);
    }
    return parse_json(rest_, file_);
  }

 private:
  [[nodiscard]] bool follows_key() const {
    const std::string_view before = trim(rest_);
    return before.ends_with(':') && trim(before.substr(0, before.size() - 1)).ends_with(quoted_key_);
  }

  void add_outside(char letter, bool is_syntax) {
    if (is_syntax && letter == '[' && follows_key()) {
      depth_ = 1;
      lines_before_element_ = lines_;
      after_comma_ = false;
    }
    rest_ += letter;
  }

  void add_to_list(char letter, bool is_syntax) {
    // The rest keeps its line numbers.
    if (letter == '\n') rest_ += letter;
    if (is_syntax && depth_ == 1 && (letter == ',' || letter == ']' || letter == '}')) return end_element(letter);
    if (is_syntax && (letter == '[' || letter == '{')) ++depth_;
    if (is_syntax && (letter == ']' || letter == '}')) --depth_;
    element_ += letter;
  }

  void end_element(char delimiter) {
    if (!trim(element_).empty()) {
      lists_.take(list_, parse_json(element_, file_, lines_before_element_ + 1));
    } else if (after_comma_ || delimiter == ',') {
      throw Error("{}:{}: not valid JSON: an element is missing before '{}'", file_, lines_ + 1, delimiter);
    }
    element_.clear();
    lines_before_element_ = lines_;
    after_comma_ = delimiter == ',';
    if (after_comma_) return;
    rest_ += delimiter;
    depth_ = 0;
    ++list_;
  }

  std::string file_;
  const LongLists& lists_;
  std::string quoted_key_;
  std::string rest_;
  std::string element_;
  std::size_t list_ = 0;
  /// 0 outside the lists, and 1 between their elements.
  std::size_t depth_ = 0;
  std::uint32_t lines_ = 0;
  std::uint32_t lines_before_element_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool after_comma_ = false;
};

}  // namespace

JsonField read_json_by_element(const SharedSource& source, const LongLists& lists) {
  ListCutter cutter(source->name(), lists);
  const SharedSource text = as_utf8(source);
  std::string chunk(std::size_t{1} << 16, '\0');
  for (std::uint64_t offset = 0; offset < text->size(); offset += chunk.size()) {
    cutter.add(std::string_view(chunk).substr(0, text->read_at(offset, chunk)));
  }
  return cutter.finish();
}

}  // namespace aieutil
