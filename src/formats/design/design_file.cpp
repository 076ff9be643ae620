#include "formats/design/design_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "formats/design/metadata.hpp"
#include "formats/design/xclbin.hpp"

namespace aieutil {
namespace {

/// Enough to reach past `schema_version` to the first key of any JSON file.
constexpr std::size_t recognition_bytes = 64 << 10;

/// The first bytes without what UTF-16, a byte order mark or leading blanks add.
std::string ascii_head(const Source& source) {
  std::string head = source.head(recognition_bytes);
  std::erase_if(head, [](char letter) { return letter == '\0' || static_cast<unsigned char>(letter) >= 0x80; });
  return std::string(trim(head));
}

bool names_metadata(std::string_view head) { return head.find("\"aie_metadata\"") != std::string_view::npos; }

Design read_metadata_text(const SharedSource& source, std::optional<Partition> placed, std::optional<Geometry> board) {
  if (source->size() > design_metadata_limit) {
    throw Error("{} has {}; design metadata may have {}", source->name(), format_bytes(source->size()),
                format_bytes(design_metadata_limit));
  }
  return parse_design_metadata(as_utf8(source)->read_all(design_metadata_limit, "design metadata"), source->name(),
                               placed, board);
}

Design read_xclbin(const SharedSource& source, std::optional<Partition> placed, std::optional<Geometry> board) {
  const design::Xclbin xclbin(source);
  for (const auto kind : {design::SectionKind::aie_trace_metadata, design::SectionKind::aie_metadata}) {
    if (const SharedSource section = xclbin.section(kind)) return read_metadata_text(section, placed, board);
  }
  if (!board) {
    throw Error("{} holds no AI Engine metadata, so it does not say which array it is for; add --board ({})",
                source->name(), join(names_of(all_boards()), ", "));
  }
  Design result =
      bare_design(*board, design::own_columns(*board, placed, xclbin.partition().value_or(board->whole_array())));
  result.source = source->name();
  return result;
}

}  // namespace

bool looks_like_design(const Source& source) {
  if (design::is_xclbin(source)) return true;
  const std::string head = ascii_head(source);
  return head.starts_with('{') && names_metadata(head);
}

Design read_design(const SharedSource& source, std::optional<Partition> placed, std::optional<Geometry> board) {
  if (design::is_xclbin(*source)) return read_xclbin(source, placed, board);
  // Metadata behind a stray line gets the parser's message, which names the line.
  if (const std::string head = ascii_head(*source); !head.starts_with('{') && !names_metadata(head)) {
    throw Error("{} is {}; give an xclbin, an aie_control_config.json or an aie_trace_config.json", source->name(),
                source->size() == 0 ? "empty" : "not a design");
  }
  return read_metadata_text(source, placed, board);
}

Design parse_design_metadata(std::string_view json, std::string source, std::optional<Partition> placed,
                             std::optional<Geometry> board) {
  // Sections and sysfs nodes may be padded with NULs.
  json = json.substr(0, json.find_last_not_of('\0') + 1);
  if (json.size() > design_metadata_limit) {
    throw Error("{}: design metadata may have {}", source, format_bytes(design_metadata_limit));
  }
  const Json document = parse_json(json, source);
  Design result = design::read_metadata(JsonField(document, source), placed, board);
  result.source = std::move(source);
  return result;
}

}  // namespace aieutil
