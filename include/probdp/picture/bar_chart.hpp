// What a bar chart shows, before it is drawn as text or as SVG.
#pragma once

#include <charconv>
#include <optional>

#include "probdp/picture/marks.hpp"
#include "probdp/picture/scale.hpp"

namespace probdp::detail {

struct BarChart {
  struct Bar {
    std::string name;
    std::optional<double> value = std::nullopt;  // unset in a gap between keys
  };

  std::string key;
  std::vector<Bar> bars = {};
  /// Set if each name is the number at which its bar begins. A last bar may lie beyond them.
  std::optional<Bins> numbered = std::nullopt;
  Scale scale = {};  // of the finite values and 0
  std::string note = {};
};

/// Where the bars stand along the axis: at their keys if those are whole numbers, or else in order.
class BarPlaces {
 public:
  /// Keys that are spread far more widely than so many bars are put in order instead.
  BarPlaces(const Marks& marks, std::size_t most) : marks_(marks), size_(marks.size()) {
    if (const auto varying = hull_of(marks).varying_axes(); varying.size() == 1) axis_ = varying[0];
    // A list of numbers may end in a row for all the rest.
    if (size_ > 2 && !key_of(size_ - 1)) --size_;
    Hull keys;
    for (std::size_t i = 0; i < size_ && by_key_; ++i) {
      const std::optional<std::int64_t> key = key_of(i);
      key ? keys.include({*key}) : void(by_key_ = false);
    }
    constexpr double most_gaps_per_bar = 10;
    const double widest = std::max(static_cast<double>(most), most_gaps_per_bar * count());
    is_too_sparse_ = by_key_ && size_ != 0 && keys.side(0) > widest;
    by_key_ = by_key_ && size_ != 0 && !is_too_sparse_ && keys.side(0) >= count();
    if (!by_key_) size_ = marks.size();
  }

  /// Of the marks that have a place.
  std::size_t size() const { return size_; }
  bool by_key() const { return by_key_; }
  bool is_too_sparse() const { return is_too_sparse_; }
  std::int64_t operator[](std::size_t i) const {
    return by_key_ ? key_of(i).value_or(0) : static_cast<std::int64_t>(i);
  }

 private:
  double count() const { return static_cast<double>(size_); }

  std::optional<std::int64_t> key_of(std::size_t i) const {
    if (axis_) return marks_.position(i)[*axis_];
    const std::string name = marks_.name(i);
    std::int64_t key = 0;
    std::from_chars(name.data(), name.data() + name.size(), key);
    return std::to_string(key) == name ? std::optional(key) : std::nullopt;
  }

  const Marks& marks_;
  std::size_t size_;
  std::optional<std::size_t> axis_;
  bool by_key_ = true;
  bool is_too_sparse_ = false;
};

/// The first and the last place to show. Beyond `most` bars, the ends that would not show are left
/// out.
inline std::pair<std::int64_t, std::int64_t> shown_places(const Marks& marks,
                                                          const BarPlaces& places, std::size_t most,
                                                          std::string& note) {
  constexpr double least_visible = 1e-3;
  double greatest = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (const double x = marks.value(i); std::isfinite(x))
      greatest = std::max(greatest, std::abs(x));
  }
  Hull all;
  Hull visible;
  for (std::size_t i = 0; i < places.size(); ++i) {
    all.include({places[i]});
    if (!(std::abs(marks.value(i)) < greatest * least_visible)) visible.include({places[i]});
  }
  if (all.side(0) <= static_cast<double>(most)) return {all.low[0], all.high[0]};
  if (visible.side(0) < all.side(0)) note += "Ends under 1/1000 of the highest are left out. ";
  return {visible.low[0], visible.high[0]};
}

/// Beyond `most` bars, neighbours share one.
inline BarChart lay_out_bars(const Marks& marks, const Labels& labels, std::size_t most) {
  BarChart chart{labels.axes.size() == 1 ? labels.axes[0] : "state"};
  if (marks.size() == 0) return chart;
  const BarPlaces places(marks, most);
  if (places.is_too_sparse()) chart.note = "The gaps between the keys are not to scale. ";
  const auto [first, last] = shown_places(marks, places, most, chart.note);
  const Bins bins = Bins::between(first, last, most);
  if (bins.span > 1) {
    chart.note += "A bar is the mean of " + std::to_string(static_cast<std::uint64_t>(bins.span)) +
                  ", from the one named.";
  }
  const bool is_numbered = places.by_key() && !marks.are_named();
  if (is_numbered) chart.numbered = bins;
  for (std::size_t at = 0; at < bins.count; ++at) chart.bars.push_back({bins.label(at)});

  std::vector<double> counts(bins.count);
  std::vector<std::int64_t> named_from(bins.count, last);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::int64_t place = places[i];
    if (place < first || place > last) continue;
    const std::size_t at = bins.place(place);
    BarChart::Bar& bar = chart.bars[at];
    const double share = 1 / ++counts[at];
    bar.value = bar.value.value_or(0) * (1 - share) + marks.value(i) * share;
    if (is_numbered || place > named_from[at]) continue;
    named_from[at] = place;
    bar.name = marks.name(i);
  }
  for (std::size_t i = places.size(); i < marks.size(); ++i)
    chart.bars.push_back({marks.name(i), marks.value(i)});
  for (const auto& [name, value] : chart.bars) {
    if (value && std::isfinite(*value))
      chart.scale = {std::min(chart.scale.low, *value), std::max(chart.scale.high, *value)};
  }
  return chart;
}

}  // namespace probdp::detail
