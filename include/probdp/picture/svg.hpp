// An SVG document, and the few shapes that charts are made of.
#pragma once

#include <span>

#include "probdp/picture/colours.hpp"
#include "probdp/picture/marks.hpp"
#include "probdp/picture/scale.hpp"

namespace probdp::detail {

struct TextStyle {
  std::string_view anchor = "middle";  // or start, or end
  int turn = 0;                        // in degrees
  int size = 12;
  Colour ink = black;
};

class Svg {
 public:
  static constexpr double top = 48;
  static constexpr double side = 512;    // of the plot, as a rule
  static constexpr double letter = 7.5;  // a typical width

  static double width_of(std::string_view words) {
    return letter * static_cast<double>(character_count(words));
  }

  /// A viewer shows the `hint` under the pointer.
  void box(double x, double y, double width, double height, Colour colour,
           std::string_view hint = {}) {
    body_ += "<rect" + number("x", x) + number("y", y) + number("width", width) +
             number("height", height) + paint("fill", colour) +
             (hint.empty() ? "/>\n" : "><title>" + escaped(hint) + "</title></rect>\n");
  }

  void dot(double x, double y, Colour colour) {
    body_ += "<circle" + number("cx", x) + number("cy", y) + number("r", 3) +
             paint("fill", colour) + " shape-rendering=\"auto\"/>\n";
  }

  void line(std::span<const std::pair<double, double>> points, Colour colour) {
    body_ += "<polyline points=\"";
    for (const auto& [x, y] : points) body_.append(decimal(x, 5) + ',').append(decimal(y, 5) + ' ');
    body_ += R"(" fill="none")" + paint("stroke", colour) +
             " stroke-width=\"2\" stroke-linejoin=\"round\" shape-rendering=\"auto\"/>\n";
  }

  void text(double x, double y, std::string_view words, const TextStyle& style = {}) {
    if (words.empty()) return;
    body_ +=
        "<text transform=\"translate(" + decimal(x, 6) + " " + decimal(y, 6) + ")" +
        (style.turn == 0 ? "" : " rotate(" + std::to_string(style.turn) + ")") +
        "\" text-anchor=\"" + std::string(style.anchor) + "\"" + number("font-size", style.size) +
        (style.ink == black ? "" : paint("fill", style.ink)) + ">" + escaped(words) + "</text>\n";
    if (style.anchor == "end" || style.turn != 0) return;
    const double width = width_of(printable(words, longest_text)) * style.size / 13;
    width_ = std::max(width_, x + (style.anchor == "start" ? width : width / 2) + 16);
  }

  /// A square of each colour with its name, from the top of the plot down. Returns the height.
  double legend(double x, const std::vector<std::string>& names,
                const std::vector<Colour>& colours) {
    constexpr std::size_t most = 24;
    constexpr double row = 20;
    double y = top;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i, y += row) {
      box(x, y, 14, 14, colours[i]);
      text(x + 20, y + 12, printable(names[i], 36), {"start"});
    }
    if (names.size() <= most) return y - top;
    text(x, y + 12, "and " + std::to_string(names.size() - most) + " more", {"start"});
    return y + row - top;
  }

  std::string finish(const Labels& labels, const std::string& note, double width, double height) {
    text(16, 26, labels.title, {.anchor = "start", .size = 15});
    text(16, height + 4, note, {"start"});
    const std::string size = number("width", std::ceil(std::max(width, width_))) +
                             number("height", std::ceil(height + 16));
    return "<svg xmlns=\"http://www.w3.org/2000/svg\"" + size +
           " font-family=\"sans-serif\" shape-rendering=\"crispEdges\">\n<rect" + size +
           " fill=\"white\"/>\n" + body_ + "</svg>\n";
  }

 private:
  static constexpr std::size_t longest_text = 160;

  static std::string number(const char* name, double x) {
    return std::string(" ") + name + "=\"" + decimal(x, 6) + '"';
  }
  static std::string paint(const char* name, Colour colour) {
    return std::string(" ") + name + "=\"" + colour_text(colour) + '"';
  }
  static std::string escaped(std::string_view words) {
    const std::string shown = printable(words, longest_text);
    return replaced(replaced(replaced(shown, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
  }

  std::string body_;
  double width_ = 0;
};

}  // namespace probdp::detail
