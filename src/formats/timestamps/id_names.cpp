#include "formats/timestamps/id_names.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"

namespace aieutil::timestamps {
namespace {

struct BuiltInId {
  std::uint32_t id;
  std::string_view name;
};

// Ascend C's enum TimeStampId, spelt as it is there.
constexpr auto ascend_ids = std::to_array<BuiltInId>({
    {0x000, "TIME_STAMP_WRAP_FIRST"},
    {0x001, "TIME_STAMP_WRAP_MC2_CTX"},
    {0x002, "TIME_STAMP_WRAP_WK_SPACE"},
    {0x003, "TIME_STAMP_WRAP_INIT_DUMP"},
    {0x004, "TIME_STAMP_WRAP_FFTS_ADDR"},
    {0x005, "TIME_STAMP_WRAP_CLEAR_WK_SPAC"},
    {0x030, "TIME_STAMP_TPIPE"},
    {0x031, "TIME_STAMP_BUFFER"},
    {0x032, "TIME_STAMP_MTE2_DATACOPY"},
    {0x060, "TIME_STAMP_MATMUL_SERVER"},
    {0x061, "TIME_STAMP_MATMUL_SERVER_INIT"},
    {0x062, "TIME_STAMP_MATMUL_SERVER_OBJ"},
    {0x063, "TIME_STAMP_MATMUL_MATRIX_KFC"},
    {0x064, "TIME_STAMP_MATMUL_CLIENT_KFC"},
    {0x065, "TIME_STAMP_MATMUL_WAIT_EVE"},
    {0x066, "TIME_STAMP_MATMUL_OBJ"},
    {0x090, "TIME_STAMP_TILING_DATA"},
    {0x091, "TIME_STAMP_TILING_DATA_STRUCT"},
    {0x092, "TIME_STAMP_TILING_DATA_MEMBER"},
    {0x1000, "TIME_STAMP_MC2_START"},
    {0x1FFF, "TIME_STAMP_MC2_END"},
    {0xFFFF, "TIME_STAMP_MAX"},
});
static_assert(std::ranges::is_sorted(ascend_ids, {}, &BuiltInId::id));

constexpr std::size_t longest_id_name = 256;

/// Returns what is wrong, if anything.
std::optional<std::string> add_name(IdNames& names, std::string_view id_text, std::string_view name) {
  const std::optional<std::uint64_t> id = parse_unsigned(id_text);
  if (!id || *id > UINT32_MAX)
    return fmt::format("expected a 32-bit id such as 65577 or 0x10029, found {}", quote(id_text));
  if (name.empty()) return fmt::format("id {} has no name; write one after it", *id);
  if (name.size() > longest_id_name) return fmt::format("the name of id {} is over {} bytes", *id, longest_id_name);
  const std::string& kept = names.from_user.try_emplace(static_cast<std::uint32_t>(*id), name).first->second;
  if (kept != name) return fmt::format("id {} is already named {}; keep one name", *id, quote(kept));
  return std::nullopt;
}

IdNames names_from_json(std::string_view text, const std::string& file) {
  const JsonField root = parse_json(text, file);
  const std::optional<JsonField> profiler = root.find("mc2_trace_config");
  IdNames names;
  for (const auto& [id, name] : (profiler ? (*profiler)["descid_display"] : root).members()) {
    if (const std::optional<std::string> problem = add_name(names, trim(id), name.as_string())) name.fail(*problem);
  }
  return names;
}

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  return text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2) : text;
}

/// In a table the name is one field, and further columns are none of it.
std::string name_in(std::string_view rest, char separator) {
  if (!rest.starts_with('"')) {
    const bool table = separator == ',' || separator == ';' || separator == '\t';
    return std::string(trim(table ? rest.substr(0, rest.find(separator)) : rest));
  }
  std::string name;
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == '"' && !rest.substr(++at).starts_with('"')) break;
    name += rest[at];
  }
  return name;
}

IdNames names_from_lines(const SharedSource& source) {
  constexpr std::string_view separators = " \t,;=:";
  IdNames names;
  LineReader lines(source);
  while (const std::optional<std::string_view> raw = lines.next()) {
    const std::string_view line = trim(*raw);
    if (line.find_first_not_of(separators) == std::string_view::npos || line.starts_with('#')) continue;
    const std::string_view id = line.substr(0, line.find_first_of(separators));
    const std::size_t start = line.find_first_not_of(separators, id.size());
    const std::string name = start == std::string_view::npos ? "" : name_in(line.substr(start), line[id.size()]);
    const bool titles = names.from_user.empty() && equal_ignoring_case(unquoted(id), "id");
    if (titles) continue;
    if (const std::optional<std::string> problem = add_name(names, unquoted(id), name)) {
      throw Error("{}:{}: {}", source->name(), lines.line_number(), *problem);
    }
  }
  return names;
}

}  // namespace

std::optional<std::string_view> IdNames::find(Vendor vendor, std::uint32_t id) const {
  if (const auto named = from_user.find(id); named != from_user.end()) return named->second;
  if (vendor != Vendor::ascend) return std::nullopt;
  const auto* built_in = std::ranges::lower_bound(ascend_ids, id, {}, &BuiltInId::id);
  return built_in != ascend_ids.end() && built_in->id == id ? std::optional(built_in->name) : std::nullopt;
}

IdNames read_id_names(const SharedSource& source) {
  refuse_unmarked_utf16(*source);
  const SharedSource utf8 = as_utf8(memory_source(source->name(), source->read_all(names_limit, "a file of names")));
  const std::string text = utf8->head(utf8->size());
  return trim(text).starts_with('{') ? names_from_json(text, source->name()) : names_from_lines(utf8);
}

IdNames read_id_names(const std::optional<std::string>& path) {
  return path ? read_id_names(open_source(*path, names_limit)) : IdNames{};
}

}  // namespace aieutil::timestamps
