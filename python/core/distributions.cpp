// Distributions of a number of steps, of a total, or of what a Python function makes of the end.
#include <nanobind/stl/string.h>

#include "job.hpp"
#include "probdp/engine/distribution.hpp"

namespace probdp::python {
namespace {

nb::object object_of_key(std::int64_t key) { return nb::int_(key); }
nb::object object_of_key(const Held& key) { return nb::borrow(key.get()); }

void read_key(nb::handle given, std::int64_t& key) { key = nb::cast<std::int64_t>(given); }
void read_key(nb::handle given, Held& key) { key = Held(nb::borrow(given)); }

HistogramOf<std::int64_t> histogram_of(nb::handle what, std::type_identity<std::int64_t> /*key*/) {
  if (text_of(what) == "steps") return time_histogram;
  return reward_histogram;
}

HistogramOf<Held> histogram_of(nb::handle what, std::type_identity<Held> /*key*/) {
  return [function = Held(nb::borrow(what))](const Problem& problem,
                                             const std::optional<Held>& /*reach*/) {
    return group_stops<Held>(solve(for_stops(problem)), problem.arithmetic, [&](Node node) {
      const InPython lock;
      return std::optional(Held(function.get()(key_of(*problem.source, node))));
    });
  };
}

bool may_be_equal(const Answer& a, const Answer& b) {
  if (const auto* exact = std::get_if<Rational>(&a)) return *exact == std::get<Rational>(b);
  if (const auto* residue = std::get_if<Residue>(&a))
    return residue->value == std::get<Residue>(b).value;
  const auto& [x, y] = std::tie(std::get<Estimate>(a), std::get<Estimate>(b));
  return x.lower <= y.upper && y.lower <= x.upper;
}

/// A copy of a model still reads the globals and the closures of the program, which a sweep may
/// have changed since the first solve. Throws if a later one shows that.
template <class Key>
void require_same_model(const Histogram<Key>& first, const Histogram<Key>& later) {
  if (first.arithmetic.kind != later.arithmetic.kind) return;
  auto bin = later.bins.begin();
  for (const auto& [key, chance] : first.bins) {
    while (bin != later.bins.end() && bin->first < key) ++bin;
    const bool is_listed = bin != later.bins.end() && !(key < bin->first);
    if (!is_listed && later.cut && *later.cut < key) return;
    const Answer again = is_listed ? bin->second : zero_in(later.arithmetic.kind);
    if (may_be_equal(first.allowing_unknown(chance), later.allowing_unknown(again))) continue;
    throw Error(
        "this needs another solve, but a variable that the model reads has changed since the "
        "first. Keep its parameters in the model itself, as self.chance, or ask before they "
        "change");
  }
}

template <class Key>
class Law {
 public:
  /// `what` is "steps" or "rewards" or, where keys are objects, the function that gives them. With
  /// `stored`, from `store`, it solves nothing yet; and then `job` may be None.
  Law(nb::handle settings, const Job* job, nb::handle what, nb::handle stored, nb::handle watch) {
    std::tie(problem_, format_) = read_settings(settings);
    if (job != nullptr) {
      source_ = histogram_source<Key>(job->model(), job->posed(),
                                      histogram_of(what, std::type_identity<Key>()));
    }
    stored.is_none() ? void(first_ = unlocked(watch, [&] { return source_({}); })) : load(stored);
  }

  /// Of the values below `key`, equal to it and above it, as asked.
  nb::tuple chance(nb::handle given, bool below, bool equal, bool above, nb::handle watch) {
    const Key key = key_from(given);
    const auto sum = [&](const Histogram<Key>& all) {
      const auto wanted = [&](const Key& other) {
        const auto order = other <=> key;
        return (below && order < 0) || (equal && order == 0) || (above && order > 0);
      };
      return all.total(wanted, above);
    };
    return entry_of(unlocked(watch, [&] {
      const std::scoped_lock lock(solving_);
      const auto is_loose = [&](const Histogram<Key>& all) { return could_be_closer(sum(all)); };
      return sum(ladder_.covering(key, *first_, source_or_refusal(), is_loose));
    }));
  }

  nb::object quantile(nb::handle level, nb::handle watch) const {
    const Rational q = rational_of(level);
    const std::optional<Key> found = unlocked(watch, [&] {
      Histogram<Key> all = *first_;
      return find_quantile(all, source_or_refusal(), q);
    });
    return found ? object_of_key(*found) : nb::none();
  }

  nb::tuple rest() const {
    return entry_of(first_->total([](const Key& /*any*/) { return false; }, true));
  }

  /// Each value with its entry.
  nb::list listed() const {
    nb::list all;
    for (const auto& [key, chance] : first_->bins) {
      all.append(nb::make_tuple(
          object_of_key(key), entry_of(first_->allowing_unknown(chance), first_->bins_are_known)));
    }
    return all;
  }

  nb::dict store() const {
    const Histogram<Key>& all = *first_;
    constexpr long spare_digits = 15;  // so that sums of bins still have all that were asked for
    const Format fine{format_.kind, format_.digits == 0 ? 0 : format_.digits + spare_digits};
    nb::list bins;
    for (const auto& [key, chance] : all.bins)
      bins.append(nb::make_tuple(object_of_key(key), fine.numbers(chance)));
    nb::dict stored = origin();
    stored["bins"] = bins;
    stored["cut"] = all.cut ? object_of_key(*all.cut) : nb::none();
    stored["later"] = fine.numbers(all.later);
    stored["never"] = fine.numbers(all.never);
    stored["unknown"] = fine.numbers(all.unknown);
    stored["endless"] = all.endless;
    stored["may_be_completed"] = all.may_be_completed;
    stored["bins_are_known"] = all.bins_are_known;
    return stored;
  }

  nb::dict origin() const {
    nb::dict all;
    all["method"] = first_->method;
    all["state_count"] = first_->states;
    all["dropped"] = problem_.is_floating() ? to_number<double>(first_->unknown, MPFR_RNDU) : 0.0;
    return all;
  }

 private:
  static Key key_from(nb::handle given) {
    Key key{};
    read_key(given, key);
    return key;
  }

  void load(nb::handle stored) {
    const auto answer = [&](nb::handle x) { return format_.answer(x[0], x[1], x[2]); };
    Histogram<Key>& all = first_.emplace(problem_.arithmetic);
    for (const nb::handle bin : stored["bins"])
      all.bins.emplace_back(key_from(bin[0]), answer(bin[1]));
    if (!stored["cut"].is_none()) all.cut = key_from(stored["cut"]);
    all.later = answer(stored["later"]);
    all.never = answer(stored["never"]);
    all.unknown = answer(stored["unknown"]);
    all.endless = is_true(stored["endless"]);
    all.may_be_completed = is_true(stored["may_be_completed"]);
    all.bins_are_known = is_true(stored["bins_are_known"]);
    all.method = text_of(stored["method"]);
    all.states = nb::cast<std::uint64_t>(stored["state_count"]);
  }

  HistogramSource<Key> source_or_refusal() const {
    if (source_) {
      return [this](const Effort<Key>& effort) {
        Histogram<Key> later = source_(effort);
        require_same_model(*first_, later);
        return later;
      };
    }
    return [](const Effort<Key>& /*effort*/) -> Histogram<Key> {
      throw Error(
          "this needs another solve, but the distribution was pickled without its model, which "
          "cannot be; ask before pickling, or define the model and its functions at the top of a "
          "module");
    };
  }

  /// Whether rounding, underflow or an unlisted tail has cost a chance digits that Python could
  /// hold.
  bool could_be_closer(const Answer& chance) const {
    if (!source_ || problem_.options.negligible > 0 ||
        format_.is_tight(chance, problem_.tolerance()))
      return false;
    return !format_.is_float() ||
           to_number<double>(chance, MPFR_RNDU) > std::numeric_limits<double>::denorm_min();
  }

  nb::tuple entry_of(const Answer& chance, bool is_known = true) const {
    const nb::tuple numbers = format_.numbers(chance);
    const bool is_tight = format_.is_tight(chance, problem_.tolerance());
    return nb::make_tuple(numbers[0], numbers[1], numbers[2], is_known || is_tight, is_tight);
  }

  Problem problem_;
  Format format_;
  HistogramSource<Key> source_;
  std::optional<Histogram<Key>> first_;
  std::mutex solving_;
  HistogramLadder<Key> ladder_;
};

template <class Key>
void bind_law(nb::module_& module, const char* name) {
  const auto any = nb::arg().none();
  nb::class_<Law<Key>>(module, name)
      .def(nb::init<nb::handle, const Job*, nb::handle, nb::handle, nb::handle>(), any, any, any,
           any, any)
      .def("chance", &Law<Key>::chance, any, nb::arg(), nb::arg(), nb::arg(), any)
      .def("quantile", &Law<Key>::quantile, any, any)
      .def("rest", &Law<Key>::rest)
      .def("listed", &Law<Key>::listed)
      .def("origin", &Law<Key>::origin)
      .def("store", &Law<Key>::store);
}

}  // namespace

void bind_distributions(nb::module_& module) {
  bind_law<std::int64_t>(module, "LawOfTotal");
  bind_law<Held>(module, "LawOfEnd");
}

}  // namespace probdp::python
