#include "formats/errors/log_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/spool.hpp"
#include "base/text.hpp"
#include "boards/log_time.hpp"

namespace aieutil::errors {
namespace {

constexpr std::size_t longest_entry = 1 << 16;

std::string microseconds_text(std::uint64_t count) {
  return fmt::format("{}.{:06}", count / 1'000'000, count % 1'000'000);
}

/// The journal gives a value that is not printable as a list of its bytes.
std::string journal_text(const Json& value) {
  if (!value.is_array()) return plain_text(value);
  std::string text;
  for (const Json& byte : value) {
    if (byte.is_number_unsigned()) text += static_cast<char>(byte.get<std::uint64_t>());
  }
  return text;
}

/// The part of a journal's cursor, "s=...;b=...;m=...;t=...", that follows `key`.
std::string_view cursor_part(std::string_view cursor, std::string_view key) {
  const std::size_t at = cursor.find(key);
  const std::string_view rest = at == std::string_view::npos ? "" : cursor.substr(at + key.size());
  return rest.substr(0, rest.find_first_of(";]"));
}

bool is_further_line(std::string_view line) {
  if (!line.starts_with(' ')) return false;
  const boards::LineTime time = boards::LogClock().read(line);
  return !time.uptime && !time.is_dated();
}

}  // namespace

void LogLines::Entry::set(std::string_view key, std::string_view value) {
  if (key == "MESSAGE") message = value;
  if (key == "PRIORITY") level = parse_unsigned(value);
  if (key == "__REALTIME_TIMESTAMP") date = parse_unsigned(value);
  if (key == "_SOURCE_MONOTONIC_TIMESTAMP") kernel_uptime = parse_unsigned(value);
  if (key == "__MONOTONIC_TIMESTAMP") journal_uptime = parse_unsigned(value);
  if (key == "_TRANSPORT") is_kernels = value == "kernel";
  if (key == "_BOOT_ID") boot = value;
}

std::optional<std::string_view> LogLines::next() {
  while (ready_.empty()) {
    const std::optional<std::string_view> raw = lines_.next();
    if (!raw) {
      end_fields();
      release_held();
      if (ready_.empty()) return std::nullopt;
    } else if (const std::string_view line = plain_line(*raw, plain_); !take_field(line) && !take_json(line)) {
      if (ready_.empty()) return line;
      ready_.emplace_back(line);
    }
  }
  given_ = std::move(ready_.front());
  ready_.pop_front();
  return plain_line(given_, plain_);
}

std::string_view plain_line(std::string_view line, std::string& room) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  if (line.find('\x1b') == std::string_view::npos && line.find('\xA0') == std::string_view::npos) return line;
  room.clear();
  while (!line.empty()) {
    if (line.starts_with("\x1b[")) {
      line.remove_prefix(std::min(line.find_first_not_of("0123456789;?", 2), line.size() - 1) + 1);
    } else if (line.starts_with(no_break_space)) {
      room += ' ';
      line.remove_prefix(no_break_space.size());
    } else {
      room += line.front();
      line.remove_prefix(1);
    }
  }
  return room;
}

/// `export` begins an entry with its cursor, and `verbose` with its date and cursor. Lines of "KEY=value" follow.
bool LogLines::take_field(std::string_view line) {
  const bool is_heading = line.ends_with(']') && line.find(" [s=") != std::string_view::npos;
  if (is_heading || line.starts_with("__CURSOR=")) {
    end_fields();
    fields_ = Entry{.date = parse_unsigned(fmt::format("0x{}", cursor_part(line, ";t="))),
                    .boot = std::string(cursor_part(line, ";b="))};
    return true;
  }
  if (!fields_) return false;
  const std::string_view text = line.substr(std::min(line.find_first_not_of(' '), line.size()));
  const std::size_t key_end = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  if (key_end != 0 && key_end != std::string_view::npos && text[key_end] == '=') {
    fields_->set(text.substr(0, key_end), text.substr(key_end + 1));
    fields_->is_in_raw_message = false;
    return true;
  }
  if (line == "MESSAGE") return fields_->is_in_raw_message = true;
  std::optional<std::string>& message = fields_->message;
  const bool goes_on = fields_->is_in_raw_message ? !line.empty() : line.starts_with(' ') && message;
  if (goes_on && !message) {
    message = line.substr(line.rfind('\0') + 1);
    return true;
  }
  if (goes_on && message->size() < longest_entry) {
    message->append(1, '\n').append(text);
    return true;
  }
  // `verbose` marks each boot itself.
  const bool marks_boot = line.starts_with("-- Boot ") || line.starts_with("-- Reboot ");
  if (line.empty() || marks_boot) end_fields();
  if (marks_boot) boot_.clear();
  return false;
}

void LogLines::end_fields() {
  if (fields_) add_entry(*fields_);
  fields_.reset();
}

bool LogLines::take_json(std::string_view line) {
  // What `json-seq` and `json-sse` put before an entry.
  for (const std::string_view lead : {"\x1e", "data: "}) {
    if (line.starts_with(lead) && line.substr(lead.size()).starts_with('{')) line.remove_prefix(lead.size());
  }
  const std::string_view text = trim(line);
  if (held_.empty() && !text.starts_with('{')) return false;
  const bool closes = text.starts_with('}');
  const bool opens = text == "{" || text == "},{";
  if (closes && add_object(held_ + '}')) held_.clear();
  if (closes || opens || held_.size() > longest_entry) release_held();
  if (opens) held_ = "{\n";
  if (opens || closes) return text.size() <= std::string_view("},{").size();
  if (held_.empty()) return add_object(text);
  held_.append(line).append(1, '\n');
  return true;
}

/// What was no entry may still hold an error's words.
void LogLines::release_held() {
  if (held_.empty()) return;
  for (const std::string_view line : split(held_, '\n')) ready_.emplace_back(line);
  held_.clear();
}

bool LogLines::add_object(std::string_view text) {
  if (text.find("\"MESSAGE\"") == std::string_view::npos && text.find("\"msg\"") == std::string_view::npos)
    return false;
  std::optional<JsonField> object;
  try {
    object = parse_json(text, "");
  } catch (const Error&) {
    return false;
  }
  if (!object->json().contains("MESSAGE")) return add_dmesg_object(object->json());
  Entry entry;
  for (const auto& member : object->json().items()) entry.set(member.key(), journal_text(member.value()));
  add_entry(entry);
  return true;
}

bool LogLines::add_dmesg_object(const Json& object) {
  const auto level = object.find("pri");
  const auto message = object.find("msg");
  if (level == object.end() || message == object.end()) return false;
  // Decoded, the level is a name, as in the lines of `dmesg -x`.
  std::string prefix =
      level->is_string() ? fmt::format("kern  :{}: ", journal_text(*level)) : fmt::format("<{}>", journal_text(*level));
  if (const auto time = object.find("time"); time != object.end()) {
    prefix += time->is_number_float() ? fmt::format("[{:.6f}] ", time->get<double>())
                                      : fmt::format("[{}] ", journal_text(*time));
  }
  has_entries_ = true;
  add_message(prefix, journal_text(*message));
  return true;
}

void LogLines::add_entry(const Entry& entry) {
  has_entries_ |= entry.date.has_value();
  if (!entry.boot.empty() && entry.boot != boot_ && !std::exchange(boot_, entry.boot).empty())
    ready_.emplace_back("-- Reboot --");
  std::string prefix = entry.level ? fmt::format("<{}>", *entry.level) : "";
  if (entry.date) prefix += microseconds_text(*entry.date) + ' ';
  const std::optional<std::uint64_t> uptime =
      entry.kernel_uptime || !entry.is_kernels ? entry.kernel_uptime : entry.journal_uptime;
  prefix += uptime ? fmt::format("kernel: [{}] ", microseconds_text(*uptime)) : "journal: ";
  add_message(prefix, entry.message.value_or(""));
}

void LogLines::add_message(std::string_view prefix, std::string_view message) {
  for (const std::string_view line : split(message, '\n')) {
    ready_.push_back(std::string(prefix).append(line));
    prefix = " ";
  }
}

void for_each_line_backwards(const SharedSource& source, const std::function<void(std::string_view)>& take) {
  // Blocks of whole entries, each entry and each block followed by its length.
  SpoolOutput spool(source->name());
  const auto end_piece = [](std::string& bytes, std::size_t start) {
    const auto length = static_cast<std::uint32_t>(bytes.size() - start);
    bytes.append(reinterpret_cast<const char*>(&length), sizeof length);
  };
  std::string block;
  std::size_t entry_start = 0;
  LogLines lines(source);
  for (std::optional<std::string_view> line = lines.next(); line;) {
    block += *line;
    line = lines.next();
    if (line && is_further_line(*line) && block.size() - entry_start < longest_entry) {
      block += '\n';
      continue;
    }
    end_piece(block, entry_start);
    if (!line || block.size() > longest_entry) {
      end_piece(block, 0);
      spool.write(block);
      block.clear();
    }
    entry_start = block.size();
  }

  const SharedSource blocks = spool.finish();
  std::uint32_t length = 0;
  for (std::uint64_t end = blocks->size(); end != 0; end -= block.size() + sizeof length) {
    blocks->read_at(end - sizeof length, {reinterpret_cast<char*>(&length), sizeof length});
    block.resize(length);
    blocks->read_at(end - sizeof length - length, block);
    for (std::string_view rest = block; !rest.empty(); rest.remove_suffix(length)) {
      rest.remove_suffix(sizeof length);
      std::memcpy(&length, rest.data() + rest.size(), sizeof length);
      for (const std::string_view line : split(rest.substr(rest.size() - length), '\n')) take(line);
    }
  }
}

}  // namespace aieutil::errors
