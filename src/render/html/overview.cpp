#include "render/html/overview.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "render/html/figures.hpp"
#include "render/html/html_page.hpp"

namespace aieutil::html {
namespace {

// The files of this folder that the build turns into `page_html`, `page_css`, `page_js` and `timeline_js`.
#include <functional>
#include <map>
#include "page_files.inc"

constexpr std::size_t kib = 1024;
/// Below 5 MiB by what the parts may pass their room.
constexpr std::size_t page_room = 4800 * kib;
constexpr std::size_t reports_room = 1500 * kib;
constexpr std::size_t figure_room = 250 * kib;
constexpr std::size_t most_card_lines = 4;
constexpr std::size_t most_basis_lines = 60;

Markup first_screen(const Overview& overview, std::span<const HtmlPage::Report> reports) {
  Markup html;
  html.add("<p class=subject>{}", overview.subject);
  if (overview.is_simulated) html.add(" <mark>simulated</mark>");
  const auto judged = std::ranges::find_if(reports, [](const auto& report) { return !report.verdict.empty(); });
  if (judged != reports.end()) {
    html.add("</p>\n<h1 class={}>{}</h1>\n", class_of(judged->tone), judged->verdict);
  } else {
    html.add("</p>\n<h1>{}</h1>\n",
             overview.headline.empty() && !reports.empty() ? reports[0].title : overview.headline);
  }
  html.add("<div class=cards>");
  for (const Card& card : overview.cards) {
    html.add("<div class=card><h2>{}</h2>", card.title);
    const std::size_t shown = std::min(card.lines.size(), most_card_lines);
    for (std::size_t line = 0; line < shown; ++line)
      html.add("<p class={}>{}</p>", line == 0 ? class_of(card.tone) : "quiet", card.lines[line]);
    if (shown < card.lines.size()) html.add("<p class=quiet>... and {} more below.</p>", card.lines.size() - shown);
    html.add("</div>\n");
  }
  return html.add("</div>\n");
}

Markup basis_of(const Overview& overview) {
  Markup html;
  if (overview.basis.empty()) return html;
  html.add("<dl>");
  const std::size_t shown = std::min(overview.basis.size(), most_basis_lines);
  for (const auto& [label, value] : std::span(overview.basis).first(shown)) html.add("<dt>{}<dd>{}\n", label, value);
  html.add("</dl>");
  note_left_out(html, overview.basis.size() - shown, "line");
  return html;
}

/// Fills each "{{name}}" of the template, and never looks at what it has put there.
void fill_template(const std::map<std::string_view, std::string_view>& slots, Output& output) {
  std::string_view rest = page_html;
  for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t close = rest.find("}}", open);
    output.write(rest.substr(0, open));
    output.write(slots.at(rest.substr(open + 2, close - open - 2)));
    rest.remove_prefix(close + 2);
  }
  output.write(rest);
}

}  // namespace

void note_left_out(Markup& html, std::size_t count, std::string_view what) {
  if (count != 0)
    html.add("<p class=warning>The page has no room for {}; --tile picks some tiles.</p>",
             count_of(count, fmt::format("more {}", what)));
}

timeline::Digest::Limits timeline_limits(std::size_t sides) {
  // In base64 these take a third more.
  return {.item_bytes = 1700 * kib / sides, .steps = 300 * kib / sides};
}

void write_page(const Overview& overview, const std::function<void(Page&)>& print, bool verbose, Output& output) {
  HtmlPage page(verbose, reports_room);
  print(page);
  const std::vector<HtmlPage::Report> reports = page.take_reports();

  std::vector<HtmlPage::Report> sections;
  if (overview.comparison != nullptr) sections.push_back({"Changes", draw_changes(*overview.comparison)});
  sections.push_back({"Where the time goes", draw_budgets(overview.sides, figure_room)});
  sections.push_back({"Array", draw_arrays(overview.sides, figure_room)});
  const std::size_t timeline_place = sections.size();
  sections.push_back({"Timeline"});
  sections.push_back({"Lengths", draw_histograms(overview.sides, figure_room)});
  sections.insert(sections.end(), reports.begin(), reports.end());
  sections.push_back({"How it was measured", basis_of(overview)});
  Markup main = first_screen(overview, reports);
  std::size_t used = main.size();
  for (const HtmlPage::Report& section : sections) used += section.body.size();
  sections[timeline_place].body = draw_timeline(overview.sides, page_room - std::min(used, page_room));

  main.reserve(page_room);
  Markup links;
  std::erase_if(sections, [](const HtmlPage::Report& section) { return section.body.empty(); });
  for (std::size_t index = 0; index < sections.size(); ++index) {
    const HtmlPage::Report& section = sections[index];
    links.add("<a href=\"#s{}\">{}</a>\n", index, section.title);
    main.add("<section id=s{}>\n<h2>{}</h2>\n", index, section.title).add_whole(section.body).add("</section>\n");
  }
  Markup title;
  title.add("{}", overview.subject);
  fill_template({{"title", title.html()},
                 {"style", page_css},
                 {"links", links.html()},
                 {"main", main.html()},
                 {"page.js", page_js},
                 {"timeline.js", timeline_js}},
                output);
}

}  // namespace aieutil::html
