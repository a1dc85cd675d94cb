// One race for each shape of problem that contests set, against the loop that one would submit.
// Residues are compared by their representatives.
#include <numeric>
#include <unordered_map>

#include "ours.hpp"

namespace bench {
namespace {

using probdp::Objective;
using Whole = std::int64_t;
constexpr Whole prime = 998244353;
using Residue = probdp::Modular<prime>;

Whole inverse(Whole x) {
  Whole result = 1;
  x = (x % prime + prime) % prime;
  for (Whole power = prime - 2; power > 0; power /= 2, x = x * x % prime) {
    if (power % 2 != 0) result = result * x % prime;
  }
  return result;
}

/// A number from 0 to below `bound` that looks random.
int noise(int seed, int bound) {
  auto x = static_cast<std::uint32_t>(seed + 1) * 2654435761U;
  x = (x ^ (x >> 15U)) * 2246822519U;
  return static_cast<int>((x >> 8U) % static_cast<std::uint32_t>(bound));
}

/// A vector that takes signed indices.
template <class T>
struct Array : std::vector<T> {
  explicit Array(int size) : std::vector<T>(static_cast<std::size_t>(size)) {}
  T& operator[](int i) { return std::vector<T>::operator[](static_cast<std::size_t>(i)); }
};

/// Acyclic with self-loops. Each day finds a fault of a random kind in a random part: the days
/// until every kind and every part has had one.
struct Faults {
  using State = Point<2>;
  int n;
  State start() const { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {n, n}}; }
  bool absorbing(State s) const { return s[0] == n && s[1] == n; }
  int reward(State /*s*/) const { return 1; }
  void transitions(State s, auto& next) const {
    const auto [kinds, parts] = s;
    next({kinds + 1, parts}, Ratio{(n - kinds) * parts, n * n});
    next({kinds, parts + 1}, Ratio{kinds * (n - parts), n * n});
    next({kinds + 1, parts + 1}, Ratio{(n - kinds) * (n - parts), n * n});
    next.otherwise(s);
  }
};

double faults_loop(int n) {
  const int width = n + 2;
  Array<double> days(width * width);
  for (int i = n; i >= 0; --i) {
    for (int j = n - (i == n ? 1 : 0), at = i * width + j; j >= 0; --j, --at) {
      days[at] = (n * n + (n - i) * j * days[at + width] + i * (n - j) * days[at + 1] +
                  (n - i) * (n - j) * days[at + width + 1]) /
                 (n * n - i * j);
    }
  }
  return days[0];
}

/// Bitmask states with choices. The champion meets a challenger of our choosing: the best chance
/// that player 0 is the last.
struct Tournament {
  using State = Point<2>;  // the champion, and who has yet to play
  using Action = int;
  int n;
  static Ratio wins(int a, int b) { return {a + 3, a + b + 6}; }
  State start() const { return {1, (1 << n) - 3}; }
  Box<State> space() const { return {{0, 0}, {n - 1, (1 << n) - 1}}; }
  bool absorbing(State s) const { return s[1] == 0; }
  bool payoff(State s) const { return s[0] == 0; }
  Objective objective(State /*s*/) const { return Objective::maximize; }
  void actions(State s, auto& offer) const {
    for (int i = 0; i < n; ++i) {
      if ((s[1] >> i & 1) != 0) offer(i);
    }
  }
  void transitions(State s, int other, auto& next) const {
    next({s[0], s[1] ^ 1 << other}, wins(s[0], other));
    next({other, s[1] ^ 1 << other}, wins(other, s[0]));
  }
};

double tournament_loop(int n) {
  Array<double> best(n << n);
  best[0] = 1;
  for (int left = 1; left < 1 << n; ++left) {
    for (int champion = 0; champion < n; ++champion) {
      if ((left >> champion & 1) != 0) continue;
      for (int other = 0; other < n; ++other) {
        if ((left >> other & 1) == 0) continue;
        const int after = (left ^ 1 << other) * n;
        const auto p = static_cast<double>(Tournament::wins(champion, other));
        best[left * n + champion] = std::max(
            best[left * n + champion], p * best[after + champion] + (1 - p) * best[after + other]);
      }
    }
  }
  return best[((1 << n) - 3) * n + 1];
}

/// Dense rows, for push. Songs of many lengths play at random: the chance that one ends just at n.
struct Playlist {
  using State = int;
  int n, songs;
  State start() const { return 0; }
  Box<State> space() const { return {0, n + 1}; }
  bool absorbing(State time) const { return time >= n; }
  bool payoff(State time) const { return time == n; }
  void transitions(State time, auto& next) const {
    for (int length = 1; length <= songs; ++length)
      next(std::min(time + 3 * length - 2, n + 1), Ratio{1, songs});
  }
};

double playlist_loop(int n, int songs) {
  Array<Whole> chance(n + 2);
  chance[0] = 1;
  const Whole each = inverse(songs);
  for (int time = 0; time < n; ++time) {
    for (int length = 1; length <= songs; ++length) {
      Whole& to = chance[std::min(time + 3 * length - 2, n + 1)];
      to = (to + chance[time] * each) % prime;
    }
  }
  return static_cast<double>(chance[n]);
}

/// A distinct chance on every edge, for push. Two urns lose balls in proportion to their squares.
struct Urns {
  using State = Point<2>;
  int n;
  State start() const { return {n, n + 5}; }
  Box<State> space() const { return {{0, 0}, start()}; }
  bool absorbing(State s) const { return s[0] == 0 || s[1] == 0; }
  bool payoff(State s) const { return s[0] == 0; }
  void transitions(State s, auto& next) const {
    next({s[0] - 1, s[1]}, Ratio{s[0] * s[0], s[0] * s[0] + s[1] * s[1]});
    next.otherwise({s[0], s[1] - 1});
  }
};

double urns_loop(int n) {
  const int width = n + 6;
  Array<double> chance((n + 1) * width);
  chance.back() = 1;
  for (int a = n; a > 0; --a) {
    for (int b = n + 5, at = a * width + b; b > 0; --b, --at) {
      const double p = 1.0 * a * a / (a * a + b * b);
      chance[at - width] += chance[at] * p;
      chance[at - 1] += chance[at] * (1 - p);
    }
  }
  return std::accumulate(chance.begin(), chance.begin() + width, 0.0);
}

/// Discovered states with self-loops. A product of dice grows: the chance that it ever equals n.
struct Product {
  using State = Whole;
  Whole n;
  State start() const { return 1; }
  bool absorbing(State x) const { return x >= n; }
  bool payoff(State x) const { return x == n; }
  void transitions(State x, auto& next) const {
    for (int face = 1; face <= 6; ++face) next(x * face, Ratio{1, 6});
  }
};

Whole product_recursion(Whole x, Whole n, Whole fifth, std::unordered_map<Whole, Whole>& known) {
  if (x >= n) return x == n ? 1 : 0;
  if (const auto found = known.find(x); found != known.end()) return found->second;
  Whole sum = 0;
  for (int face = 2; face <= 6; ++face) sum += product_recursion(x * face, n, fifth, known);
  return known[x] = sum % prime * fifth % prime;
}

/// Banded components. A drop slides left or right on each floor until it falls: the steps.
struct Floors {
  using State = Point<2>;
  int n;
  State start() const { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {n, n - 1}}; }
  bool absorbing(State s) const { return s[0] == n; }
  int reward(State /*s*/) const { return 1; }
  void transitions(State s, auto& next) const {
    if (s[1] > 0) next({s[0], s[1] - 1}, Ratio{1, 4});
    if (s[1] < n - 1) next({s[0], s[1] + 1}, Ratio{1, 2});
    next.otherwise({s[0] + 1, s[1]});
  }
};

double floors_loop(int n) {
  Array<double> steps(n + 2);
  Array<double> slope(n + 1);  // steps[j] = slope[j] * steps[j + 1] + rest[j]
  Array<double> rest(n + 1);
  for (int floor = 0; floor < n; ++floor) {
    for (int j = 1; j <= n; ++j) {
      const double left = j > 1 ? 0.25 : 0;
      const double right = j < n ? 0.5 : 0;
      const double pivot = 1 - left * slope[j - 1];
      slope[j] = right / pivot;
      rest[j] = (1 + (1 - left - right) * steps[j] + left * rest[j - 1]) / pivot;
    }
    for (int j = n; j > 0; --j) steps[j] = slope[j] * steps[j + 1] + rest[j];
  }
  return steps[1];
}

/// One long cyclic line. Random flips of n bits, of which some are wrong: the flips until none is.
struct Flips {
  using State = int;
  int n;
  State start() const { return n / 2; }
  Box<State> space() const { return {0, n}; }
  bool absorbing(State wrong) const { return wrong == 0; }
  int reward(State /*wrong*/) const { return 1; }
  void transitions(State wrong, auto& next) const {
    next(wrong - 1, Ratio{wrong, n});
    next(wrong + 1, Ratio{n - wrong, n});
  }
};

double flips_loop(int n) {
  Whole to_fall = 0;  // from one more wrong bit than this
  Whole total = 0;
  for (int wrong = n; wrong > 0; --wrong) {
    to_fall = (n + (n - wrong) * to_fall) % prime * inverse(wrong) % prime;
    if (wrong <= n / 2) total = (total + to_fall) % prime;
  }
  return static_cast<double>(total);
}

/// Rings. A token goes round n seats, and each time may take one away: the steps until one is left.
struct Rings {
  using State = Point<2>;  // the seats, and the token's
  int n;
  State start() const { return {n, 0}; }
  Box<State> space() const { return {{1, 0}, {n, n - 1}}; }
  bool absorbing(State s) const { return s[0] == 1; }
  int reward(State s) const { return s[1]; }
  void transitions(State s, auto& next) const {
    next({s[0] - 1, s[1] == 0 ? 0 : s[1] - 1}, Ratio{1, 3});
    next({s[0], s[1] + 1 == s[0] ? 0 : s[1] + 1}, Ratio{2, 3});
  }
};

double rings_loop(int n) {
  const Whole third = inverse(3);
  const Whole onward = 2 * third % prime;
  Array<Whole> value(n);
  Array<Whole> gain(n);
  for (int seats = 2; seats <= n; ++seats) {
    Whole round = 0;
    Whole staying = 1;
    for (int j = seats - 1; j >= 0; --j) {
      gain[j] = (j + third * value[std::max(j - 1, 0)]) % prime;
      round = (gain[j] + onward * round) % prime;
      staying = staying * onward % prime;
    }
    Whole after = round * inverse(1 - staying) % prime;
    for (int j = seats - 1; j >= 0; --j) after = value[j] = (gain[j] + onward * after) % prime;
  }
  return static_cast<double>(value[0]);
}

/// Small components with choices. We pick how bold a shot to try, and a rival scores half the time.
struct Duel {
  using State = Point<3>;  // the points that each lacks, and whether it is our turn
  using Action = int;
  int n;
  State start() const { return {n, n, 1}; }
  Box<State> space() const { return {{0, 0, 0}, {n, n, 1}}; }
  bool absorbing(State s) const { return s[0] == 0 || s[1] == 0; }
  bool payoff(State s) const { return s[0] == 0; }
  Objective objective(State /*s*/) const { return Objective::maximize; }
  void actions(State s, auto& offer) const {
    for (int points = 1; points <= (s[2] == 1 ? 4 : 1); ++points) offer(points);
  }
  void transitions(State s, int points, auto& next) const {
    const State scored =
        s[2] == 1 ? State{std::max(s[0] - points, 0), s[1], 0} : State{s[0], s[1] - 1, 1};
    next(scored, Ratio{1, 2 * points});
    next.otherwise({s[0], s[1], 1 - s[2]});
  }
};

double duel_loop(int n) {
  const int width = n + 1;
  Array<double> ours(width * width);  // on our turn; 0 where the rival has won
  Array<double> theirs(width * width);
  std::fill_n(theirs.begin(), width, 1);
  for (int a = 1; a <= n; ++a) {
    for (int b = 1, at = a * width + 1; b <= n; ++b, ++at) {
      for (int points = 1; points <= 4; ++points) {
        const double p = 0.5 / points;
        const double hit = theirs[std::max(a - points, 0) * width + b];
        ours[at] = std::max(ours[at], (2 * p * hit + (1 - p) * ours[at - 1]) / (1 + p));
      }
      theirs[at] = (ours[at - 1] + ours[at]) / 2;
    }
  }
  return ours.back();
}

/// A restart. Each level is passed with its own chance, or the game begins again: the tries.
struct Levels {
  using State = int;
  int n;
  static int percent(int level) { return 1 + noise(level, 100); }
  State start() const { return 0; }
  Box<State> space() const { return {0, n}; }
  bool absorbing(State level) const { return level == n; }
  int reward(State /*level*/) const { return 1; }
  void transitions(State level, auto& next) const {
    next(level + 1, Ratio{percent(level), 100});
    next.otherwise(0);
  }
};

double levels_loop(int n) {
  Whole tries = 0;
  for (int level = 0; level < n; ++level)
    tries = (tries + 1) * 100 % prime * inverse(Levels::percent(level)) % prime;
  return static_cast<double>(tries);
}

/// A window and a restart. A spinner moves us on, and one square in 997 sends us back: the spins.
struct Spinner {
  using State = int;
  int n, width;
  static bool is_trap(int square) { return square % 997 == 996; }
  State start() const { return 0; }
  Box<State> space() const { return {0, n + width}; }
  bool absorbing(State square) const { return square >= n; }
  bool reward(State square) const { return !is_trap(square); }
  void transitions(State square, auto& next) const {
    is_trap(square) ? next(0) : next.uniform(square + 1, square + width);
  }
};

double spinner_loop(int n, int width) {
  Array<double> back(n + width);  // spins[i] = back[i] * spins[0] + rest[i]
  Array<double> rest(n + width);
  double backs = 0;
  double rests = 0;
  for (int i = n - 1; i >= 0; --i) {
    back[i] = Spinner::is_trap(i) ? 1 : backs / width;
    rest[i] = Spinner::is_trap(i) ? 0 : rests / width + 1;
    backs += back[i] - back[i + width];
    rests += rest[i] - rest[i + width];
  }
  return rest[0] / (1 - back[0]);
}

/// Ranges of varying width that hold their own state. Each square has its own die: the rolls.
struct OwnDice {
  using State = int;
  int n;
  int reach(int square) const { return 1 + noise(square, n - square); }
  State start() const { return 0; }
  Box<State> space() const { return {0, n}; }
  bool absorbing(State square) const { return square == n; }
  int reward(State /*square*/) const { return 1; }
  void transitions(State square, auto& next) const { next.uniform(square, square + reach(square)); }
};

double own_dice_loop(const OwnDice& dice) {
  Array<Whole> from(dice.n + 2);  // the sum of the rolls from each square on
  Whole rolls = 0;
  for (int i = dice.n - 1; i >= 0; --i) {
    const int reach = dice.reach(i);
    rolls =
        (from[i + 1] - from[i + reach + 1] + prime + reach + 1) % prime * inverse(reach) % prime;
    from[i] = (from[i + 1] + rolls) % prime;
  }
  return static_cast<double>(rolls);
}

/// A window under choices. Roll on or stop: the total is paid, squared, unless it passes n.
struct Stick {
  using State = Point<2>;  // whether we have stopped, and the total
  using Action = bool;
  int n, width;
  double prize(int total) const { return total <= n ? 1.0 * total / n * total / n : 0; }
  State start() const { return {0, 0}; }
  Box<State> space() const { return {{0, 0}, {1, n + width}}; }
  bool absorbing(State s) const { return s[0] == 1 || s[1] > n; }
  double payoff(State s) const { return prize(s[1]); }
  Objective objective(State /*s*/) const { return Objective::maximize; }
  void actions(State /*s*/, auto& offer) const {
    offer(false);
    offer(true);
  }
  void transitions(State s, bool rolls, auto& next) const {
    rolls ? next.uniform({0, s[1] + 1}, {0, s[1] + width}) : next({1, s[1]});
  }
};

double stick_loop(const Stick& game) {
  Array<double> best(game.n + game.width + 1);
  double window = 0;
  for (int total = game.n; total >= 0; --total) {
    best[total] = std::max(game.prize(total), window / game.width);
    window += best[total] - best[total + game.width];
  }
  return best[0];
}

/// A step limit. A die moves us on, and the end turns us back: the chance of landing on it in time.
struct Bounce {
  using State = int;
  int n;
  State start() const { return 0; }
  int steps() const { return n; }
  Box<State> space() const { return {0, n}; }
  bool absorbing(State square) const { return square == n; }
  bool payoff(State square) const { return square == n; }
  void transitions(State square, auto& next) const {
    for (int face = 1; face <= 8; ++face) next(n - std::abs(n - square - face), Ratio{1, 8});
  }
};

double bounce_loop(int n) {
  Array<Whole> now(n + 1);
  now[0] = 1;
  const Whole each = inverse(8);
  for (int step = 0; step < n; ++step) {
    Array<Whole> next(n + 1);
    next[n] = now[n];
    for (int square = 0; square < n; ++square) {
      for (int face = 1; face <= 8; ++face) {
        Whole& to = next[n - std::abs(n - square - face)];
        to = (to + now[square] * each) % prime;
      }
    }
    now = next;
  }
  return static_cast<double>(now[n]);
}

/// Chances that change with the step. Each coin has its own bias: the chance of more heads.
struct Coins {
  using State = int;
  int n;
  static double bias(std::int64_t coin) { return (32 + noise(static_cast<int>(coin), 65)) / 128.0; }
  State start() const { return 0; }
  int steps() const { return n; }
  Box<State> space() const { return {0, n}; }
  bool absorbing(State /*heads*/) const { return false; }
  bool payoff(State heads) const { return 2 * heads > n; }
  void transitions(State heads, std::int64_t coin, auto& next) const {
    next(heads + 1, bias(coin));
    next.otherwise(heads);
  }
};

double coins_loop(int n) {
  Array<double> chance(n + 1);
  chance[0] = 1;
  for (int coin = 0; coin < n; ++coin) {
    const double p = Coins::bias(coin);
    for (int heads = coin + 1; heads > 0; --heads)
      chance[heads] = chance[heads] * (1 - p) + chance[heads - 1] * p;
    chance[0] *= 1 - p;
  }
  return std::accumulate(chance.begin() + n / 2 + 1, chance.end(), 0.0);
}

/// Ten states: one or two steps on, until 9 is reached.
struct Stroll {
  using State = int;
  int n;
  State start() const { return 0; }
  bool absorbing(State s) const { return s >= n; }
  int reward(State /*s*/) const { return 1; }
  void transitions(State s, auto& next) const {
    next(s + 1, Ratio{1, 2});
    next(std::min(s + 2, n), Ratio{1, 2});
  }
};

Race shape(std::string name, std::function<double(int)> ours, std::function<double()> loop) {
  return {std::move(name), std::move(ours), {{"the loop", 0, std::move(loop)}}};
}

}  // namespace

std::vector<Race> shape_races() {
  constexpr Whole smooth = 972'000'000'000'000'000;  // 2^17 3^5 5^15
  return {
      shape("self-loops, 10^6 states", pulling(Faults{opaque(1000)}),
            [] { return faults_loop(opaque(1000)); }),
      shape("a bitmask and choices, 16 players", pulling(Tournament{opaque(16)}),
            [] { return tournament_loop(opaque(16)); }),
      shape("dense rows, 10^7 edges, push, modular",
            pushing<Residue>(Playlist{opaque(10'000), 1000}),
            [] { return playlist_loop(opaque(10'000), opaque(1000)); }),
      shape("distinct chances, 10^6 states, push", pushing(Urns{opaque(1000)}),
            [] { return urns_loop(opaque(1000)); }),
      shape("discovered states, modular", pulling<Residue>(Product{smooth}),
            [] {
              std::unordered_map<Whole, Whole> known;
              return static_cast<double>(product_recursion(1, smooth, inverse(opaque(5)), known));
            }),
      shape("banded components, 10^6 states", pulling(Floors{opaque(1000)}),
            [] { return floors_loop(opaque(1000)); }),
      shape("one cyclic line, 10^6 states, modular", pulling<Residue>(Flips{opaque(1'000'000)}),
            [] { return flips_loop(opaque(1'000'000)); }),
      shape("rings, 2 million states, modular", pulling<Residue>(Rings{opaque(2000)}),
            [] { return rings_loop(opaque(2000)); }),
      shape("small components with choices", pulling(Duel{opaque(300)}),
            [] { return duel_loop(opaque(300)); }),
      shape("a restart, modular", pulling<Residue>(Levels{opaque(200'000)}),
            [] { return levels_loop(opaque(200'000)); }),
      shape("a window and a restart", pulling(Spinner{opaque(100'000), 100}),
            [] { return spinner_loop(opaque(100'000), opaque(100)); }),
      shape("ranges of varying width, modular", pulling<Residue>(OwnDice{opaque(200'000)}),
            [] { return own_dice_loop({opaque(200'000)}); }),
      shape("a window under choices", pulling(Stick{opaque(200'000), 1000}),
            [] { return stick_loop({opaque(200'000), opaque(1000)}); }),
      shape("1000 steps, push, modular", pushing<Residue>(Bounce{opaque(1000)}),
            [] { return bounce_loop(opaque(1000)); }),
      shape("chances by step, 3000 steps, push", pushing(Coins{opaque(2999)}),
            [] { return coins_loop(opaque(2999)); }),
  };
}

double tiny_solves(int count) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += checked(probdp::pull(Stroll{opaque(9)}));
  return sum;
}

}  // namespace bench
