// The playground's forward pass and its reading of the outputs, in floating point.
(() => {
  "use strict";

  const each = (g) => (sums, layer, jump) => sums.map((z) => g(z, layer, jump));
  const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
  const jumping = each((z, { ideals: [low, high], atZero }, jump) => {
    if (z === 0) return atZero ?? low + jump * (high - low);
    return z < 0 ? low : z > 0 ? high : NaN;
  });
  const ACTIVATIONS = {
    sigmoid: each((z) => 1 / (1 + Math.exp(-z))),
    tanh: each(Math.tanh),
    relu: each((z) => Math.max(z, 0)),
    linear: each((z) => z),
    step: jumping,
    sign: jumping,
    softmax(sums) {
      const powers = sums.map((z) => Math.exp(z - Math.max(...sums)));
      return powers.map((power) => power / total(powers));
    },
  };

  /** Add up, taking what cancels to within rounding, as 0.1 + 0.2 − 0.3 does, for a tie. */
  function settled(terms) {
    const sum = total(terms);
    return Math.abs(sum) < 1e-14 * total(terms.map(Math.abs)) ? 0 : sum;
  }

  /** `jump` is how far from low to high a step with no `at_zero` goes at 0; NaN leaves it open. */
  function run(layers, inputs, jump = NaN) {
    const units = inputs.map((value) => ({ value }));
    for (const layer of layers) {
      const feed = [1, ...layer.columns.map((node) => units[node].value)];
      const sums = layer.units.map(({ weights }) =>
        settled(weights.map((weight, column) => (weight?.value ? weight.value * feed[column] : 0))),
      );
      const values = ACTIVATIONS[layer.activation](sums, layer, jump);
      units.push(...values.map((value, i) => ({ value, sum: sums[i], layer })));
    }
    return units;
  }

  /** Saturated values round to the same number, so their sums are compared where that is right. */
  const bySum = ({ layer }) => ["sigmoid", "tanh"].includes(layer.activation);

  function reading(unit) {
    const lead = bySum(unit) ? unit.sum : settled([unit.value, -total(unit.layer.ideals) / 2]);
    return lead ? lead > 0 : null;
  }

  /** Say what each unit reads, or under argmax whether it wins; null is neither. */
  function readings(units, argmax) {
    if (!argmax) return units.map(reading);
    const alike = units.every((unit) => unit.layer === units[0].layer && bySum(unit));
    const scores = units.map((unit) => (alike ? unit.sum : unit.value));
    const wins = scores.map((score) => settled([score, -Math.max(...scores)]) === 0);
    return total(wins) === 1 ? wins : wins.map(() => null);
  }

  function isRight({ layers, goal, outputs }, row) {
    return [0, 0.5, 1].every((jump) => {
      const units = run(layers, row.inputs, jump);
      const read = readings(
        outputs.map((node) => units[node]),
        goal.argmax,
      );
      return goal.units.every((node, i) => {
        const [unit, wanted] = [units[node], row.wanted[i]];
        const miss = Math.abs(settled([unit.value, -unit.layer.ideals[+wanted]]));
        const isClose = goal.tolerance === null || settled([miss, -goal.tolerance]) <= 0;
        const found = outputs.includes(node) ? read[outputs.indexOf(node)] : reading(unit);
        return isClose && found === wanted;
      });
    });
  }

  window.deriveNetwork = { isRight, readings, run };
})();
