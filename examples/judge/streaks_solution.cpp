// A streak one longer takes (t + 1) / p tosses, where t is the last. With any argument, this makes
// a mistake, and takes t / p + 1.
#include <cstdint>
#include <iostream>

constexpr std::uint64_t prime = 998244353;

std::uint64_t inverse(std::uint64_t x) {
  std::uint64_t result = 1;
  for (std::uint64_t power = prime - 2; power != 0; power /= 2, x = x * x % prime) {
    if (power % 2 == 1) result = result * x % prime;
  }
  return result;
}

int main(int argc, char** /*argv*/) {
  int n = 0;
  std::uint64_t percent = 0;
  std::cin >> n >> percent;
  const std::uint64_t per_head = 100 * inverse(percent) % prime;
  std::uint64_t tosses = per_head;
  for (int length = 1; length <= n; ++length) {
    std::cout << tosses << '\n';
    tosses = (argc > 1 ? tosses * per_head + 1 : (tosses + 1) * per_head) % prime;
  }
}
