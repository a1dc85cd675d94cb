// Programs for the judge to run: `solution WAY [ARGUMENT]`. Each reads a start and a goal. The
// right ones print start / goal in some form.
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string_view>

namespace {

constexpr std::int64_t prime = 998244353;

/// The least residue that gives `top` when multiplied by `bottom`.
long residue(std::int64_t top, std::int64_t bottom) {
  while (top % bottom != 0) top += prime;
  return top / bottom;
}

[[noreturn]] void hang() {
  for (;;) pause();
}

[[noreturn]] void flood(std::FILE* stream) {
  for (;;) std::fputs("0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5 0.5\n", stream);
}

void record_self(const char* path) {
  std::FILE* file = std::fopen(path, "a");
  std::fprintf(file, "%d\n", getpid());
  std::fclose(file);
}

/// Leaves a child in its own process group, and a grandchild in a session of its own. Both hold the
/// output open, and ignore the signals that they can. All three add their ids to a file.
void leave_children(const char* path) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, SIG_IGN);
  int ready[2];  // NOLINT(modernize-avoid-c-arrays)
  if (pipe(ready) != 0) std::abort();
  const bool is_child = fork() == 0;
  if (is_child && fork() == 0) setsid();
  record_self(path);
  close(ready[1]);
  if (is_child) hang();
  char none = 0;
  if (read(ready[0], &none, 1) != 0) std::abort();
}

/// False if that is not one of its ways.
bool print_exactly(std::string_view way, int start, int goal) {
  const int common = way == "unreduced" ? 1 : std::gcd(start, goal);
  if (way == "fraction" || way == "unreduced") {
    std::printf("%d/%d\n", start / common, goal / common);
  } else if (way == "near-fraction") {
    std::printf("%d%030d/%d%029d1\n", start, 0, goal, 0);
  } else if (way == "residue" || way == "negative") {
    std::printf("%ld\n", residue(start, goal) - (way == "negative" ? prime : 0));
  } else if (way == "other-residue") {
    std::printf("%ld\n", residue(start, goal + (goal > 4 ? 1 : 0)));
  } else {
    return false;
  }
  return true;
}

void print_decimals(std::string_view way, const char* argument, int start, int goal) {
  double chance = 1.0 * start / goal;
  const double number =
      std::atof(argument);  // NOLINT(bugprone-unchecked-string-to-number-conversion)
  if (way == "off") chance += number;
  if (way == "float") chance = static_cast<float>(chance);
  if (way == "drift") chance += number * goal * goal;
  if (way == "from" && goal >= number) chance += 0.001 * (start % 7 + 1);
  if (way == "rare" && (start + goal) % 29 == 0) chance += 0.25;
  if (way == "mixed") std::puts(start % 2 == 1 ? "Yes" : "No");
  if (way == "mixed" && start % 2 == 0) chance = -1;
  if (way != "table") {
    std::printf(way == "format" || way == "float" ? argument : "%.17g\n", chance);
    return;
  }
  for (int i = 1; i < goal; ++i) std::printf("%.12f ", i == number ? 0.0 : 1.0 * i / goal);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view way = argc > 1 ? argv[1] : "right";
  const char* argument = argc > 2 ? argv[2] : "";
  if (way == "print") return std::fputs(argument, stdout) < 0 ? 1 : 0;  // it reads nothing
  if (way == "flood" || way == "flood-errors") flood(way == "flood" ? stdout : stderr);
  if (way == "closes") close(STDOUT_FILENO), close(STDERR_FILENO);
  if (way == "stops") std::raise(SIGSTOP);
  if (way.starts_with("children")) leave_children(argument);
  if (way == "children-of-killed") kill(getppid(), SIGKILL);  // as for a lack of memory
  if (way == "hang" || way == "children-of-killed" || way == "closes" || way == "children-hang")
    hang();

  int start = 0;
  int goal = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  if (std::scanf("%d %d", &start, &goal) != 2) return 9;
  if (way == "crash" && goal > 20) std::raise(SIGSEGV);
  if (way == "slow" && goal > 20) hang();
  for (int i = 0; way == "chatty" && i < 50'000; ++i) std::fputs("still working on it\n", stderr);
  if (!print_exactly(way, start, goal)) print_decimals(way, argument, start, goal);
  if (way != "fails") return 0;
  std::fputs("it went \033[31mwrong\n", stderr);
  return 3;
}
