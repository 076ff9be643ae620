#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "analysis/diagnosis/sketch.hpp"

namespace aieutil::diagnosis {
namespace {

/// Bounds the time that a large design takes, in steps of a replay.
constexpr std::size_t most_effort = 30'000'000;
constexpr std::size_t most_moved = 128;
constexpr unsigned most_rounds = 5;
constexpr unsigned most_refinements = 10;
/// Misses below this part of the run tell nothing.
constexpr double noise_of_run = 2e-4;
/// A model that misses by no more than this many times the closest one's miss may be the true one.
constexpr double rival_ratio = 1.5;
constexpr std::size_t most_rivals = 24;
/// The miss that is charged for a figure that is likely small, if it takes the whole run.
constexpr double reluctance = 4e-3;
/// The part of the run by which a figure is moved to see what follows.
constexpr double probe = 1e-3;

using Column = std::vector<double>;

double dot(const Column& left, const Column& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

/// The multiples of `columns` that come closest to `wanted`. `damping` keeps them small.
Column least_squares(const std::vector<Column>& columns, const Column& wanted, double damping) {
  const std::size_t size = columns.size();
  std::vector<Column> rows(size, Column(size + 1));
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t at = 0; at < size; ++at) rows[row][at] = dot(columns[row], columns[at]);
    rows[row][row] = rows[row][row] * (1 + damping) + 1e-9;
    rows[row][size] = dot(columns[row], wanted);
  }
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    for (std::size_t row = 0; row < size; ++row) {
      const double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
      for (std::size_t at = pivot; at <= size && factor != 0; ++at) rows[row][at] -= factor * rows[pivot][at];
    }
  }
  Column multiples;
  for (std::size_t row = 0; row < size; ++row) multiples.push_back(rows[row][size] / rows[row][row]);
  return multiples;
}

struct Candidate {
  GraphModel model;
  /// Each reading less the model's, as a part of the run, and their root mean square.
  Column misses;
  double miss = std::numeric_limits<double>::infinity();
};

class Fitter {
 public:
  explicit Fitter(const Sketch& sketch) : sketch_(sketch) {}

  std::vector<GraphModel> fit() {
    Candidate best = refined(scored(sketch_.model));
    std::vector<Candidate> others;
    for (unsigned round = 0; round < most_rounds && try_choices(best, others); ++round) continue;
    const auto is_near = [&](double miss) { return std::abs(miss) <= sketch_.tolerance; };
    if (best.misses.empty() || !std::ranges::all_of(best.misses, is_near)) return {};
    std::ranges::stable_sort(others, {}, &Candidate::miss);
    effort_ = 0;
    std::vector<GraphModel> models{eased(best)};
    for (Candidate& other : others) {
      if (other.miss <= rival_ratio * best.miss + noise_of_run && models.size() <= most_rivals)
        models.push_back(eased(other));
    }
    return models;
  }

 private:
  /// Tries each answer to each open choice. True if that found a better model.
  bool try_choices(Candidate& best, std::vector<Candidate>& others) {
    const double before = best.miss;
    for (const OpenChoice& choice : sketch_.choices) {
      const GraphModel start = best.model;
      for (const auto& choose : choice) {
        if (effort_ > most_effort) return false;
        GraphModel model = start;
        choose(model);
        if (model == start) continue;
        Candidate tried = refined(scored(std::move(model)));
        if (tried.miss < 0.97 * best.miss) std::swap(tried, best);
        if (tried.miss <= rival_ratio * best.miss + noise_of_run) others.push_back(std::move(tried));
      }
    }
    return best.miss < 0.9 * before && before > noise_of_run;
  }

  Candidate scored(GraphModel model) {
    Candidate candidate{.model = std::move(model)};
    const std::optional<Replay> played = replay(candidate.model);
    if (!played) return candidate;
    effort_ += played->steps;
    for (const Reading& reading : sketch_.readings)
      candidate.misses.push_back((reading.cycles - played->counts[reading.stage].*reading.count) / sketch_.run);
    for (const OpenFigure& figure : sketch_.figures) {
      if (figure.is_likely_small)
        candidate.misses.push_back(reluctance * figure.in(candidate.model) * candidate.model.iterations / sketch_.run);
    }
    candidate.miss = std::sqrt(dot(candidate.misses, candidate.misses) / static_cast<double>(candidate.misses.size()));
    return candidate;
  }

  /// Moves a figure by so much that a stage's time changes by `part` of the run.
  void move(GraphModel& model, const OpenFigure& figure, double part) const {
    double& value = figure.in(model);
    const double step = std::clamp(part, -1.0, 1.0) * sketch_.run / figure.weight.value_or(model.iterations);
    value = std::clamp(value + step, figure.least, figure.most);
  }

  /// A delay that holds nothing up leaves no mark on the counts, so the search may have left it at any length up to the
  /// one at which it would. The model keeps only as much of each as the counts ask for.
  GraphModel eased(Candidate candidate) {
    const double harmless = candidate.miss * 1.03 + noise_of_run / 10;
    for (const OpenFigure& figure : sketch_.figures) {
      for (const double kept : {0.0, 0.5, 0.8}) {
        if (effort_ > most_effort / 2 || figure.in(candidate.model) <= figure.least) break;
        GraphModel model = candidate.model;
        figure.in(model) = figure.least + kept * (figure.in(model)-figure.least);
        Candidate lighter = scored(std::move(model));
        if (lighter.miss > harmless) continue;
        candidate = std::move(lighter);
        break;
      }
    }
    return std::move(candidate.model);
  }

  /// The method of Levenberg and Marquardt.
  Candidate refined(Candidate candidate) {
    for (unsigned step = 0; step < most_refinements && !candidate.misses.empty() && effort_ <= 2 * most_effort;
         ++step) {
      const double before = candidate.miss;
      if (before > noise_of_run / 10) step_closer(candidate);
      if (candidate.miss > 0.93 * before) break;
    }
    return candidate;
  }

  void step_closer(Candidate& candidate) {
    std::vector<const OpenFigure*> movable;
    std::vector<Column> slopes;
    for (const OpenFigure& figure : sketch_.figures) {
      if (effort_ > 2 * most_effort || movable.size() == most_moved) break;
      GraphModel model = candidate.model;
      const bool is_least = figure.in(model) <= figure.least;
      const double way = figure.in(model) < figure.most ? probe : -probe;
      move(model, figure, way);
      Column slope = scored(std::move(model)).misses;
      for (std::size_t at = 0; at < slope.size(); ++at) slope[at] = (candidate.misses[at] - slope[at]) / way;
      if (slope.empty() || (is_least && dot(slope, candidate.misses) <= 0)) continue;
      movable.push_back(&figure);
      slopes.push_back(std::move(slope));
    }
    if (movable.empty()) return;
    for (const double damping : {1e-4, 0.1, 1.0, 10.0}) {
      const Column moves = least_squares(slopes, candidate.misses, damping);
      GraphModel model = candidate.model;
      for (std::size_t at = 0; at < moves.size(); ++at) move(model, *movable[at], moves[at]);
      Candidate moved = scored(std::move(model));
      if (!(moved.miss < candidate.miss)) continue;
      candidate = std::move(moved);
      return;
    }
  }

  const Sketch& sketch_;
  std::size_t effort_ = 0;
};

}  // namespace

std::vector<GraphModel> fit_models(const Sketch& sketch) { return Fitter(sketch).fit(); }

}  // namespace aieutil::diagnosis
