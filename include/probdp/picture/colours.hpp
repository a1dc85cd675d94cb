// The colours of values, of lines and of actions.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <charconv>
#include <cmath>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace probdp::detail {

/// As 0xRRGGBB.
using Colour = std::uint32_t;

inline constexpr Colour black = 0x000000;
inline constexpr Colour white = 0xffffff;
inline constexpr Colour dark_grey = 0x444444;
inline constexpr Colour grid_grey = 0xdddddd;
inline constexpr Colour empty_grey = 0xeeeeee;
inline constexpr Colour infinite_orange = 0xd55e00;

/// The first eight are those of Okabe and Ito, which colour-blind readers can tell apart.
inline constexpr auto palette =
    std::to_array<Colour>({0x0072b2,  0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442,
                           dark_grey, 0x6a3d9a, 0x8c1d2c, 0x9acd5a, 0x8c6d31, 0x141f6b, 0xffc2b8,
                           0xa8a8a8,  0xe6299b, 0x1c5c2b, 0xa6ece0, 0xc9b3f5, 0xe31a1c});

inline double channel(Colour colour, unsigned place) { return colour >> (8 * place) & 0xffU; }

inline std::string colour_text(Colour colour) {
  std::array<char, 7> digits{};  // a leading 1 keeps the zeros, and then becomes the #
  std::to_chars(digits.begin(), digits.end(), colour | 0x1000000U, 16);
  digits[0] = '#';
  return {digits.begin(), digits.end()};
}

/// For text on that colour.
inline Colour ink_on(Colour colour) {
  const double luma =
      0.3 * channel(colour, 2) + 0.59 * channel(colour, 1) + 0.11 * channel(colour, 0);
  return luma > 135 ? black : white;
}

/// From pale yellow through green to dark blue; darker is more, in print too.
inline Colour ramp_colour(double share) {
  constexpr auto stops = std::to_array<Colour>({0xfffacd, 0x82cdaa, 0x2387be, 0x0f1e5f});
  const std::size_t i = std::min<std::size_t>(static_cast<std::size_t>(share * 3), 2);
  const double part = share * 3 - static_cast<double>(i);
  Colour colour = 0;
  for (unsigned place = 0; place < 3; ++place) {
    const double level =
        std::lerp(channel(stops.at(i), place), channel(stops.at(i + 1), place), part);
    colour |= static_cast<Colour>(level) << (8 * place);
  }
  return colour;
}

/// A number stands for itself, and any other name is hashed (FNV-1a).
inline std::size_t place_in_palette(const std::string& action) {
  std::size_t number = 0;
  const char* end = action.data() + action.size();
  if (std::from_chars(action.data(), end, number).ptr == end) return number % palette.size();
  std::uint32_t hash = 2166136261U;
  for (const char c : action) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash % palette.size();
}

/// A colour follows from the action's name, unless another action of this program got it first.
/// Then it keeps the one that it got, as long as no other action of the same picture has that.
inline std::vector<Colour> action_colours(const std::vector<std::string>& actions) {
  using Places = std::bitset<palette.size()>;
  const auto take_free = [](std::size_t place, Places& taken) {
    while (taken[place] && !taken.all()) place = (place + 1) % palette.size();
    taken.set(place);
    return place;
  };
  static std::mutex mutex;
  static std::map<std::string, std::size_t> known;
  static Places ever_taken;
  const std::scoped_lock lock(mutex);
  Places taken;
  std::vector<Colour> colours;
  for (const std::string& action : actions) {
    if (!known.contains(action) && !ever_taken.all())
      known[action] = take_free(place_in_palette(action), ever_taken);
    const std::size_t place = known.contains(action) ? known[action] : place_in_palette(action);
    colours.push_back(palette.at(take_free(place, taken)));
  }
  return colours;
}

}  // namespace probdp::detail
