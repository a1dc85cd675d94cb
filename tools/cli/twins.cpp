// Problems that count paths or look for short ones.
#include <probdp/command/searches.hpp>

#include "boundary_paths.hpp"
#include "catalog.hpp"
#include "geekland.hpp"
#include "grid_file.hpp"
#include "knight_tour.hpp"

namespace probdp::catalog {
namespace {

using detail::Reply;

using detail::Settings;
using detail::Twin;

/// Counting and searching have no use for one, and it would only take time to compile.
template <Model M>
detail::AnyModel with_no_quick_reader(M model) {
  return detail::any_model<detail::Readers{}>(std::make_shared<const M>(std::move(model)));
}

CatalogEntry boundary_paths() {
  return {"boundary-paths",
          "How many sequences of at most max-move moves take a ball off an m x n grid",
          {{"m", "The rows"},
           {"n", "The columns"},
           {"max-move", "The most moves"},
           {"row", "The starting row, from 0", "0"},
           {"col", "The starting column, from 0", "0"}},
          [](const Arguments& given) {
            const int m = given.whole("m", 1, billion);
            const int n = given.whole("n", 1, billion);
            return with_no_quick_reader(problems::BoundaryPaths{
                m,
                n,
                given.whole<std::int64_t>("max-move", 0, huge),
                {given.whole("row", 0, m - 1), given.whole("col", 0, n - 1)}});
          },
          {"row", "column"},
          {"Counting: forward push with every chance replaced by 1",
           "The cell. The moves made are the layer.",
           "C[t+1][s] = the sum of C[t] over the neighbours of s on the grid. The answer is all "
           "that arrives off it.",
           "O(max-move x m n) additions, and two layers of m n", "twins"},
          Twin::count};
}

problems::KnightDistance read_distance(const Arguments& given) {
  const int n = given.whole("n", 1, billion);
  if (given.text("to") == "all") return {n, n, {0, 0}};
  const std::vector<Arguments> parts = given.items("to");
  if (parts.size() != 2) given.reject("to", "a row and a column, as in 7,7");
  return {n, n, {0, 0}, Point<2>{parts[0].whole("to", 0, n - 1), parts[1].whole("to", 0, n - 1)}};
}

void require_fewest(const Settings& settings) {
  if (settings.twin != Twin::fewest)
    throw Error("this problem asks for distances; leave out --count and --find");
}

/// The table is of the board with no goal, as a shortest path may pass through the goal.
Reply answer_distance(const Arguments& given, const Settings& settings) {
  require_fewest(settings);
  problems::KnightDistance model = read_distance(given);
  // The table outlives this call, so the problem owns its model.
  const auto problem = [&] {
    return with_no_quick_reader(model)({.options = settings.problem.options});
  };
  Reply reply;
  if (model.to) reply = answer_route(problem(), settings);
  if (model.to && !settings.wants_table() && !settings.trace) return reply;
  model.to.reset();
  add_distances(reply, problem(), settings);
  return reply;
}

CatalogEntry knight_distance() {
  return {"knight-distance",
          "The fewest moves that take a knight from the corner to a square, or to each",
          {{"n", "The board is n x n"}, {"to", "The square, as ROW,COLUMN from 0; or all", "all"}},
          [](const Arguments& given) { return with_no_quick_reader(read_distance(given)); },
          {"row", "column"},
          {"Shortest path: breadth-first search over the same transitions", "The square",
           "D(s) = 1 + the least D over the squares one move from s, with D(corner) = 0",
           "O(n^2) time and memory", "twins"},
          Twin::fewest,
          answer_distance};
}

problems::Geekland read_geekland(const Arguments& given) {
  detail::LineReader file(given.text("grid"));
  problems::Geekland model{GridFile(file).read(), {}};
  model.from = {given.whole("row", 0, model.board().rows - 1),
                given.whole("col", 0, model.board().cols - 1)};
  return model;
}

Reply answer_geekland(const Arguments& given, const Settings& settings) {
  require_fewest(settings);
  const problems::Geekland model = read_geekland(given);
  const std::vector<std::size_t> totals = model.totals(settings.problem.options);
  Reply reply{text_of(whole_answer(problems::Geekland::best_layer(totals), settings), settings),
              "breadth-first search of the grid, then pull over its layers", totals.size()};
  reply.headings = {"layer", "total"};
  reply.table = {.size = totals.size(),
                 .key = [](std::size_t x) { return std::to_string(x); },
                 .number = [=](std::size_t x) { return whole_answer(totals[x], settings); }};
  for (std::size_t x = totals.size(); settings.trace && x-- > 0;) {
    reply.trace.push_back("T[" + std::to_string(x) + "] = " + std::to_string(totals[x]));
  }
  return reply;
}

CatalogEntry geekland() {
  return {"geekland",
          "The knight's distance x with the best total, where distance x scores its squares' "
          "points L and jumps on to x + L",
          {{"grid", "A file with a row of points on each line; - is standard input"},
           {"row", "The starting row, from 0", "0"},
           {"col", "The starting column, from 0", "0"}},
          [](const Arguments& given) { return with_no_quick_reader(read_geekland(given).board()); },
          {"row", "column"},
          {"Shortest paths to every square, then a backward pull with no chance in it",
           "The square; then the layer x",
           "T[x] = L[x] + T[x + L[x]], where L[x] sums the points x moves away. The answer is the "
           "least x with the largest T.",
           "O(rows x columns) time and memory", "twins"},
          Twin::fewest,
          answer_geekland};
}

CatalogEntry knight_tour() {
  return {"knight-tour",
          "The chance that a knight which never revisits a square tours the board from a corner",
          {{"rows", "The rows of the board"}, {"cols", "Its columns"}},
          [](const Arguments& given) {
            const int rows = given.whole("rows", 1, 1024);
            const int cols = given.whole("cols", 1, 1024);
            if (rows * cols > 1024)
              throw LimitError("a tour may have up to 1024 squares; use fewer rows or columns");
            // Beyond 64 squares there are too many tours for anything but a search.
            if (rows * cols > 64)
              return with_no_quick_reader(problems::KnightTour<1024>(rows, cols));
            return detail::any_model(std::make_shared<const problems::KnightTour<64>>(rows, cols));
          },
          {},
          {"Backward pull over sets; --count and --find ask the same model",
           "The set of squares left, and the knight's square",
           "V(left, s) = the mean of V(left - {r}, r) over the moves r in left. V is 1 when none "
           "is left, and 0 when stuck.",
           "Exponential: up to n 2^n states for n squares, of which few are reached. --find seldom "
           "backtracks.",
           "twins"}};
}

}  // namespace

std::vector<CatalogEntry> twins() {
  return {boundary_paths(), knight_distance(), geekland(), knight_tour()};
}

}  // namespace probdp::catalog
