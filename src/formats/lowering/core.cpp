// A core's program, cut down to its lock operations and the loops around them.

#include <algorithm>

#include "array/core/interpreter.hpp"
#include "formats/lowering/scope.hpp"

namespace aieutil::lowering {
namespace {

class CoreLowering {
 public:
  CoreLowering(Operations body, Tile tile, Scope scope) : body_(body), tile_(tile), scope_(std::move(scope)) {
    locks_before_.push_back(0);
    for (std::size_t at = 0; at < body.size(); ++at) {
      const MlirOperation& operation = body[at];
      scope_.note_constant(operation);
      locks_before_.push_back(locks_before_.back() + (operation.name == "aie.use_lock" ? 1 : 0));
      if (!label_after(operation).empty()) blocks_[label_after(operation)] = at + 1;
      for (const std::string_view label : labels_in(operation)) last_jump_to_[label] = at;
    }
  }

  std::string lower() {
    add(0, body_.size(), 0);
    return std::move(text_);
  }

 private:
  static constexpr unsigned most_nested_loops = 8;
  /// No run is that long.
  static constexpr std::uint64_t endless = std::uint64_t{1} << 31;

  void add(std::size_t at, std::size_t end, unsigned depth) {
    if (depth > most_nested_loops) throw Omission(body_[at - 1], "loops that are nested too deeply");
    while (at < end && has_locks(at, end)) {
      const MlirOperation& operation = body_[at];
      const std::size_t after = at + 1 + body_of(body_.subspan(at)).size();
      if (operation.name == "aie.use_lock") add_lock(operation);
      if (has_locks(at + 1, after)) add_region(at, after, depth);
      at = operation.name.starts_with("cf.") ? add_branch(at, end, depth) : after;
    }
  }

  [[nodiscard]] bool has_locks(std::size_t from, std::size_t to) const {
    return locks_before_[to] > locks_before_[from];
  }

  void add_lock(const MlirOperation& operation) {
    const LockUse use = lock_use(operation, scope_);
    for (std::uint8_t first = 0; first < 64; first += 16) {
      const std::optional<scalar::TileLock> side = scalar::lock_of(tile_, first);
      if (!side || side->tile != use.lock.tile) continue;
      text_ += fmt::format("{} {} {}\n", use.acquires ? "acquire" : "release", first + use.lock.number, use.value);
      return;
    }
    throw Omission(operation, "a lock that its core cannot reach");
  }

  /// scf.for %i = %from to %to step %step
  void add_region(std::size_t at, std::size_t end, unsigned depth) {
    const MlirOperation& loop = body_[at];
    if (loop.name != "scf.for") throw Omission(loop, "locks that are used only on a condition");
    add_loop(rounds(loop, loop.token(2), loop.token(4), loop.token(6)), at + 1, end, depth);
  }

  [[nodiscard]] std::uint64_t rounds(const MlirOperation& loop, std::string_view from, std::string_view to,
                                     std::string_view step) const {
    const auto value = [&](std::string_view token) {
      const auto found = scope_.constants.find(token);
      if (found == scope_.constants.end()) throw Omission(loop, "a loop whose bounds are not constants");
      return found->second;
    };
    if (value(step) == 0) return endless;
    if (static_cast<std::int64_t>(value(to)) <= static_cast<std::int64_t>(value(from))) return 0;
    return (value(to) - value(from) - 1) / value(step) + 1;
  }

  void add_loop(std::uint64_t count, std::size_t first, std::size_t end, unsigned depth) {
    if (count == 0) return;
    text_ += count >= endless ? "forever\n" : fmt::format("repeat {}\n", count);
    add(first, end, depth + 1);
    text_ += "end\n";
  }

  [[nodiscard]] std::size_t block_at(const MlirOperation& branch, std::string_view label) const {
    const auto found = blocks_.find(label);
    if (found == blocks_.end()) throw Omission(branch, "a branch that cannot be followed");
    return found->second;
  }

  /// Where all ways from a branch have met again, if none of them uses a lock or goes back.
  [[nodiscard]] std::optional<std::size_t> quiet_until(std::size_t branch, std::size_t end) const {
    std::size_t furthest = branch + 1;
    for (std::size_t at = branch; at < furthest; ++at) {
      if (furthest > end || has_locks(at, furthest) || body_[at].name == "aie.end") return std::nullopt;
      for (const std::string_view label : labels_in(body_[at])) {
        if (block_at(body_[at], label) <= branch) return std::nullopt;
        furthest = std::max(furthest, block_at(body_[at], label));
      }
    }
    return furthest;
  }

  /// Returns where the program goes on.
  std::size_t add_branch(std::size_t at, std::size_t end, unsigned depth) {
    const MlirOperation& branch = body_[at];
    const std::vector<std::string_view> labels = labels_in(branch);
    const bool falls_through = branch.name == "cf.br" && labels.size() == 1 && block_at(branch, labels[0]) == at + 1;
    const std::size_t latch = falls_through ? last_jump_to_.at(labels[0]) : at;
    if (latch == at) {
      if (const std::optional<std::size_t> next = quiet_until(at, end)) return *next;
      throw Omission(branch, "locks that are used only on a condition");
    }
    if (latch >= end || body_[latch].name != "cf.br") throw Omission(branch, "a loop that cannot be followed");
    if (latch < at + 4 || body_[at + 2].name != "cf.cond_br") {
      add_loop(endless, at + 1, latch, depth);
      return end;
    }
    // cf.br ^head(%from); ^head(%i): arith.cmpi slt, %i, %to; cf.cond_br ^body, ^exit; ...
    // %next = arith.addi %i, %step; cf.br ^head(%next); ^exit:
    const MlirOperation& test = body_[at + 1];
    const MlirOperation& step = body_[latch - 1];
    const std::vector<std::string_view> ways = labels_in(body_[at + 2]);
    if (ways.size() != 2 || block_at(branch, ways[0]) != at + 3 || block_at(branch, ways[1]) != latch + 1)
      throw Omission(branch, "a loop that cannot be followed");
    if (!has_locks(at, latch)) return latch + 1;
    if (test.token(0) != "slt" || step.name != "arith.addi" || step.token(0) != test.token(2) ||
        body_[latch].token(3) != step.result)
      throw Omission(test, "a loop whose bounds are not constants");
    add_loop(rounds(test, branch.token(3), test.token(4), step.token(2)), at + 3, latch, depth);
    return latch + 1;
  }

  Operations body_;
  Tile tile_;
  Scope scope_;
  std::vector<std::size_t> locks_before_;
  std::map<std::string_view, std::size_t> blocks_;
  std::map<std::string_view, std::size_t> last_jump_to_;
  std::string text_;
};

}  // namespace

std::string lower_core(Operations body, Tile tile, Scope scope) {
  return CoreLowering(body, tile, std::move(scope)).lower();
}

}  // namespace aieutil::lowering
