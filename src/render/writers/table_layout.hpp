#pragma once

#include "render/writers/page.hpp"

namespace aieutil {

/// Fits a table to a terminal. It gives up bars first, then the columns and names that may be squeezed. A table that
/// is still too wide is cut into parts, one below the other, which all begin with the columns that tell rows apart.
class TableLayout {
 public:
  /// For the first `rows` of the table, which must outlive this.
  TableLayout(const TextTable& table, std::size_t rows, const Page& page);

  struct Line {
    std::string start;
    /// What follows `start`, and may be wrapped.
    std::string prose;
  };

  [[nodiscard]] std::size_t parts() const { return parts_.size(); }
  [[nodiscard]] std::string header(std::size_t part) const;
  [[nodiscard]] Line line(std::size_t part, const TableRow& row) const;

 private:
  struct Column {
    std::size_t index = 0;
    std::size_t width = 0;
    bool is_bar = false;
    bool is_prose = false;
  };
  using Columns = std::vector<Column>;

  [[nodiscard]] static std::size_t width_of(const Columns& columns);
  [[nodiscard]] Columns measure(std::size_t rows) const;
  void squeeze(Columns& columns, std::size_t room) const;
  void cut(Columns columns, std::size_t room);

  const TextTable& table_;
  bool unicode_;
  std::vector<Columns> parts_;
};

}  // namespace aieutil
