"""Sums whose weights may be too large for CP-SAT's 64-bit integers."""

from dataclasses import dataclass

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

# Well below 2^53, because CP-SAT reports its bound as a double.
_SAFE_BITS = 48
_DIGIT_BITS = 24


@dataclass(frozen=True)
class WeightedSum:
    """The sum of weight * variable. No weight and no variable may be negative."""

    terms: tuple[tuple[int, IntVar], ...]

    @property
    def largest(self) -> int:
        return sum(weight * variable.domain.max() for weight, variable in self.terms)

    @property
    def excess_bits(self) -> int:
        """How many low bits the weights must lose before CP-SAT can hold the sum."""
        widest = max([self.largest, *(weight for weight, _ in self.terms)])
        return max(0, widest.bit_length() - _SAFE_BITS)

    def rounded(self) -> LinearExpr:
        """The sum without its excess bits, rounded down. It is the sum itself when there are none."""
        shift = self.excess_bits
        return LinearExpr.weighted_sum(
            [variable for _, variable in self.terms], [weight >> shift for weight, _ in self.terms]
        )

    def keep_at_most(self, model: CpModel, limit: int) -> None:
        """Constrain the sum exactly: as in long addition, the low digits pass a carry to the rest."""
        if limit >= self.largest:
            return
        if not self.excess_bits:
            model.add(self.rounded() <= max(limit, -1))
            return
        base = 1 << min(self.excess_bits, _DIGIT_BITS)
        low = WeightedSum(tuple((weight % base, variable) for weight, variable in self.terms))
        carry = model.new_int_var(0, low.largest // base + 1, "carry")
        model.add(sum(weight * variable for weight, variable in low.terms) <= limit % base + base * carry)
        high = WeightedSum((*((weight // base, variable) for weight, variable in self.terms), (1, carry)))
        high.keep_at_most(model, limit // base)

    def then(self, tie_break: "WeightedSum") -> "WeightedSum":
        """One sum that orders solutions by this one, and equals by the other."""
        factor = tie_break.largest + 1
        return WeightedSum(
            (*((weight * factor, variable) for weight, variable in self.terms), *tie_break.terms)
        )
