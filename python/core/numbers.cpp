#include "numbers.hpp"

#include <nanobind/stl/string.h>

#include "probdp/io/decimal.hpp"

namespace probdp::python {
namespace {

// Long integers cross in base 16, which takes linear time and has no limit on its digits.
constexpr int base = 16;

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

void set_integer(mpz_ptr into, nb::handle x) {
  const nb::str digits(checked(PyNumber_ToBase(x.ptr(), base)));
  mpz_set_str(into, digits.c_str(), 0);
}

nb::object int_of(mpz_srcptr x) {
  if (mpz_fits_slong_p(x) != 0) return nb::int_(mpz_get_si(x));
  std::string digits(mpz_sizeinbase(x, base) + 2, '\0');
  return checked(PyLong_FromString(mpz_get_str(digits.data(), base, x), nullptr, base));
}

/// Of a float or a Decimal.
Wide wide_of(nb::handle x, mpfr_rnd_t mode) {
  if (PyFloat_Check(x.ptr()) != 0) return PyFloat_AS_DOUBLE(x.ptr());
  constexpr long bits_per_digit = 4;
  const std::string text = text_of(x);
  Wide wide(0.0, Wide::least_bits + bits_per_digit * std::ssize(text));
  mpfr_set_str(wide.get(), text.c_str(), 10, mode);
  return wide;
}

}  // namespace

Rational rational_of(nb::handle x) {
  Rational exact;
  set_integer(mpq_numref(raw(exact)), nb::getattr(x, "numerator"));
  set_integer(mpq_denref(raw(exact)), nb::getattr(x, "denominator"));
  return exact;
}

nb::object fraction_of(const Rational& x) {
  return package().fraction_of(int_of(mpq_numref(raw(x))), int_of(mpq_denref(raw(x))));
}

Given given_of(nb::handle x, const char* what) {
  if (PyUnicode_Check(x.ptr()) != 0) return Given(parse_rational(text_of(x)));
  const nb::object plain = package().plain_number(x, what);
  if (PyFloat_Check(plain.ptr()) != 0) return Given(PyFloat_AS_DOUBLE(plain.ptr()));
  if (plain.type().is(package().between))
    return Given(Bounds{rational_of(plain.attr("lower")), rational_of(plain.attr("upper"))});
  return Given(rational_of(plain));
}

nb::object object_of(const Given& x) {
  const auto [lower, upper] = x.bounds();
  if (!x.is_floating()) return fraction_of(lower);
  return package().between(fraction_of(lower), fraction_of(upper));
}

nb::tuple Format::numbers(const Answer& answer) const {
  if (const auto* exact = std::get_if<Rational>(&answer)) {
    const nb::object fraction = fraction_of(*exact);
    return nb::make_tuple(fraction, fraction, fraction);
  }
  if (const auto* residue = std::get_if<Residue>(&answer))
    return nb::make_tuple(residue->value, nb::none(), nb::none());
  if (digits == 0) {
    return nb::make_tuple(to_number<double>(answer), to_number<double>(answer, MPFR_RNDD),
                          to_number<double>(answer, MPFR_RNDU));
  }
  const auto [value, lower, upper] = answer_text(answer, digits, true);
  const nb::handle decimal = package().decimal;
  return nb::make_tuple(decimal(value), decimal(lower), decimal(upper));
}

Answer Format::answer(nb::handle value, nb::handle lower, nb::handle upper) const {
  const bool is_whole_or_fraction = nb::hasattr(value, "denominator");
  if (is_whole_or_fraction && kind == Arithmetic::Kind::modular)
    return Residue{nb::cast<std::uint64_t>(value)};
  if (is_whole_or_fraction) return rational_of(value);
  Estimate estimate{wide_of(value, MPFR_RNDN), wide_of(lower, MPFR_RNDD),
                    wide_of(upper, MPFR_RNDU)};
  if (estimate.lower == estimate.upper && !estimate.lower.finite())
    return Infinity{estimate.lower.sign()};
  return estimate;
}

bool Format::is_tight(const Answer& answer, const Wide& tolerance) const {
  const auto* estimate = std::get_if<Estimate>(&answer);
  if (estimate == nullptr) return true;
  const Estimate shown = digits != 0 ? *estimate
                                     : Estimate{{},
                                                to_number<double>(answer, MPFR_RNDD),
                                                to_number<double>(answer, MPFR_RNDU)};
  return shown.width().finite() && shown.width() <= shown.least_size() * tolerance;
}

}  // namespace probdp::python
