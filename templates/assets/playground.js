// The playground: edit a weight, and the table, the diagram and the regions follow. It works in
// floating point, so it is a preview and proves nothing. Its data and pictures come from
// derive/publish/sections/playground.py, and it is loaded after linked.js.
(() => {
  "use strict";

  const { element, link, onPage, relabel, showValues } = window.deriveViews;

  // The network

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
      const read = readings(outputs.map((node) => units[node]), goal.argmax);
      return goal.units.every((node, i) => {
        const [unit, wanted] = [units[node], row.wanted[i]];
        const miss = Math.abs(settled([unit.value, -unit.layer.ideals[+wanted]]));
        const isClose = goal.tolerance === null || settled([miss, -goal.tolerance]) <= 0;
        const found = outputs.includes(node) ? read[outputs.indexOf(node)] : reading(unit);
        return isClose && found === wanted;
      });
    });
  }

  // Numbers as text

  const typeset = (number) => String(number).replaceAll("-", "−").replace("e+", "e");

  function rounded(number, digits) {
    const near = Number(number.toPrecision(digits));
    const isPlain = near === 0 || (Math.abs(near) >= 0.01 && Math.abs(near) < 1e4);
    const text = typeset(isPlain ? near : near.toExponential());
    return near === number ? text : `≈ ${text}`;
  }

  function valueText({ value, layer }) {
    if (!Number.isFinite(value)) return "?";
    if (!["sigmoid", "tanh", "softmax"].includes(layer.activation)) return rounded(value, 3);
    return `≈ ${typeset(Number(value.toFixed(3)))}`;
  }

  // The views. Each returns its element, and a function that brings it up to date.

  const header = (scope, ...content) => element("th", { scope }, ...content);
  const line = (...cells) => element("tr", {}, ...cells);
  const named = ({ name }) => element("span", { className: "derive-name" }, name);
  const figure = (innerHTML) => element("figure", { className: "derive-figure", innerHTML });

  function table(caption, headings, rows) {
    const parts = [
      element("caption", {}, caption),
      element("thead", {}, line(...headings.map((heading) => header("col", ...heading)))),
      element("tbody", {}, ...rows),
    ];
    const made = element("table", { className: "derive-grid" }, ...parts);
    return element("div", { className: "derive-scroll" }, made);
  }

  function diagramView(data, weights) {
    const view = figure(data.diagram);
    for (const slot of view.querySelectorAll("[data-value]")) relabel(slot, "");
    const labels = [...view.querySelectorAll("g[data-term]")].map((label) => {
      const weight = weights.get(label.dataset.term);
      return { label, weight, prefix: label.textContent.match(/^bias\s|/)[0] };
    });
    view.addEventListener("click", ({ target }) => {
      weights.get(target.closest("[data-term]")?.dataset.term)?.field.focus();
    });
    const update = () => {
      for (const { label, weight, prefix } of labels) {
        const colour = ["orange", "muted", "blue"][Math.sign(weight.value) + 1];
        label.querySelector("text").setAttribute("class", `fill-${colour}`);
        relabel(label, prefix + rounded(weight.value, 3).replace(" ", ""));
      }
    };
    return [view, update];
  }

  const STRIPS = 168;
  const SAMPLES = 56;

  /** Cut a strip of the unit square into runs of one class, bisecting for where each ends. */
  function* runs(classify, y) {
    let [start, kind] = [0, classify(0, y)];
    for (let sample = 1; sample <= SAMPLES; sample++) {
      let [low, high] = [(sample - 1) / SAMPLES, sample / SAMPLES];
      const next = classify(high, y);
      if (next === kind) continue;
      while (high - low > 0.001) {
        const middle = (low + high) / 2;
        if (classify(middle, y) === kind) low = middle;
        else high = middle;
      }
      yield { kind, start, end: high, y };
      [start, kind] = [high, next];
    }
    yield { kind, start, end: 1, y };
  }

  /** Find the middle of the run that best holds a label, away from the edges and the markers. */
  function roomiest(own, markers) {
    const room = ({ start, end, y }) => {
      const x = (start + end) / 2;
      const holds = (dy) => own.some((o) => Math.abs(o.y - y - dy) < 0.004 && o.start < x && x < o.end);
      const away = markers.map(([mx, my]) => Math.hypot(mx - x, 2 * (my - y)));
      return holds(-0.06) && holds(0.06) ? Math.min((end - start) / 2, 1.5 * y, 1.5 * (1 - y), ...away) : 0;
    };
    const scored = own.map((piece) => [room(piece), piece]);
    const [best, { start, end, y }] = scored.reduce((a, b) => (b[0] > a[0] ? b : a));
    return { x: (start + end) / 2, y, room: best };
  }

  function planeView({ plane, layers, rows, nodes }) {
    const view = figure(plane.drawing);
    const frame = view.querySelector("[data-plot]");
    const [xLow, xHigh, yLow, yHigh] = frame.dataset.plot.split(" ").map(Number);
    const [left, top, right, , , bottom] = frame.getAttribute("d").match(/[\d.]+/g).map(Number);
    const place = (x, y) => [left + x * (right - left), top + y * (bottom - top)].map((v) => v.toFixed(1));
    const markers = rows.map(({ inputs: [x, y] }) => [(x - xLow) / (xHigh - xLow), (yHigh - y) / (yHigh - yLow)]);
    const shape = (tag, attributes, text = "") => {
      const made = document.createElementNS(frame.namespaceURI, tag);
      for (const entry of Object.entries(attributes)) made.setAttribute(...entry);
      made.textContent = text;
      return made;
    };
    const shading = shape("g", { class: "derive-shading" });
    frame.before(shading);

    const classify = (x, y) => {
      const units = run(layers, [xLow + x * (xHigh - xLow), yHigh - y * (yHigh - yLow)]);
      const read = readings(plane.units.map((node) => units[node]), plane.argmax);
      return read.includes(null) ? -1 : read.reduce((bits, bit) => 2 * bits + bit, 0);
    };
    const nameOf = (kind) => {
      if (kind < 0) return "no decision";
      const bits = [...kind.toString(2).padStart(plane.units.length, "0")];
      if (plane.argmax) return `${nodes[plane.units[bits.indexOf("1")]].name} wins`;
      const units = run(layers, [0, 0]);
      const values = plane.units.map((node, i) => typeset(units[node].layer.ideals[bits[i]]));
      return values.length > 1 ? `(${values.join(", ")})` : `reads ${values}`;
    };
    const update = () => {
      const pieces = Array.from({ length: STRIPS }, (_, i) => [...runs(classify, (i + 0.5) / STRIPS)]).flat();
      const [fills, labels] = [[], []];
      for (const kind of new Set(pieces.map((piece) => piece.kind))) {
        const own = pieces.filter((piece) => piece.kind === kind);
        const colour = plane.colours[kind];
        const d = own.map(({ start, end, y }) => `M${place(start, y)}L${place(end, y)}`).join("");
        fills.push(shape("path", { d, class: `stroke-${colour ? `${colour}tint` : "paper"}` }));
        const [spot, name] = [roomiest(own, markers), nameOf(kind)];
        const [x, y] = place(spot.x, spot.y + 0.02);
        if (spot.room > 0.015 * name.length) labels.push(shape("text", { x, y, class: `fill-${colour ?? "muted"}` }, name));
      }
      const borders = pieces.filter(({ end }) => end < 1).map(({ end, y }) => `M${place(end, y)}h0`);
      shading.replaceChildren(...fills, shape("path", { d: borders.join(""), class: "stroke-muted derive-border" }), ...labels);
    };
    return [view, update];
  }

  function tableView(data, root) {
    const { nodes, layers, rows, goal, outputs } = data;
    const inputCount = rows[0].inputs.length;
    const isShown = (node) =>
      node < inputCount || nodes.length <= 6 || outputs.includes(node) || goal?.units.includes(node);
    const shown = [...nodes.keys()].filter(isShown);
    const headings = shown.map((node) => [named(nodes[node])]);
    const lines = rows.map((_, index) => {
      const made = line(...shown.map(() => element("td")), ...(goal ? [element("td")] : []));
      made.dataset.row = index;
      return { made, cells: [...made.cells] };
    });
    const view = table("Rows", goal ? [...headings, ["wanted"]] : headings, lines.map(({ made }) => made));
    const update = () => {
      rows.forEach((row, index) => {
        const { made, cells } = lines[index];
        const units = run(layers, row.inputs);
        const texts = units.map((unit, node) => row.texts[node] ?? valueText(unit));
        made.dataset.values = JSON.stringify(Object.fromEntries(nodes.map(({ id }, node) => [id, texts[node]])));
        shown.forEach((node, i) => {
          cells[i].replaceChildren(element("data", { value: units[node].value }, texts[node]));
        });
        if (goal) {
          const wanted = goal.units.map((node, i) => typeset(units[node].layer.ideals[+row.wanted[i]]));
          const right = isRight(data, row);
          cells.at(-1).textContent = `${wanted.join(", ")} ${right ? "✓" : "✗"}`;
          cells.at(-1).className = right ? "derive-right" : "derive-wrong";
        }
        if (made.querySelector(":checked")) showValues(root, made);
      });
    };
    return [view, update];
  }

  function goalView(data) {
    const { goal, nodes, rows } = data;
    const wishes = goal.formulas.map((formula, i) => `${nodes[goal.units[i]].name} reads as ${formula}`);
    const within = goal.tolerance === null ? "" : `, to within ${goal.tolerance}`;
    const status = element("p", { className: "derive-status", role: "status" });
    const aim = `Goal: ${wishes.join("; ") || "every row reads as wanted"}${within}.`;
    const update = () => {
      const right = rows.filter((row) => isRight(data, row)).length;
      const isReached = right === rows.length;
      status.className = `derive-status ${isReached ? "derive-right" : "derive-wrong"}`;
      const news = isReached
        ? "✓ Goal reached: every row is right."
        : `✗ Not yet: ${right} of ${rows.length} rows ${right === 1 ? "is" : "are"} right.`;
      if (status.textContent !== news) status.textContent = news;
    };
    return [element("div", {}, element("p", {}, aim), status), update];
  }

  function specView(data, weights) {
    const text = element("pre", { tabIndex: 0 });
    const copy = element("button", { type: "button" }, "Copy the spec");
    copy.addEventListener("click", async () => {
      getSelection().selectAllChildren(text);
      try {
        await navigator.clipboard.writeText(text.textContent);
        copy.textContent = "Copied";
      } catch {
        copy.textContent = "Selected: now copy it";
      }
    });
    const update = () => {
      text.textContent = data.spec.map((part, i) => (i % 2 ? weights.get(part).text : part)).join("");
      copy.textContent = "Copy the spec";
    };
    const note = ["These weights as a spec. Save it, and ", element("code", {}, "derive verify"), " gives the exact verdict."];
    return [element("div", { className: "derive-spec" }, element("p", {}, ...note), text, copy), update];
  }

  /** A field for each weight, laid out as the matrices, and a slider for the one last touched. */
  function controls({ layers, nodes }, weights, changed) {
    const slider = element("input", { type: "range" });
    const sliderName = element("span");
    const largest = Math.max(...[...weights.values()].map(({ value }) => Math.abs(value))) || 20;
    const step = 10 ** Math.floor(Math.log10(largest) - 0.9);
    let current;

    const attach = (weight) => {
      current = weight;
      const reach = Math.ceil(Math.max(2 * largest, Math.abs(weight.value)) / step) * step;
      Object.assign(slider, { min: -reach, max: reach, step, value: weight.value });
      slider.dataset.term = weight.id;
      sliderName.textContent = weight.field.ariaLabel;
    };
    const set = (weight, value, text = String(value)) => {
      Object.assign(weight, { value, text });
      weight.field.value = value;
      weight.field.ariaInvalid = null;
    };
    const field = (weight, ariaLabel) => {
      const input = element("input", { type: "number", step: "any", value: weight.value, ariaLabel });
      input.dataset.term = weight.id;
      input.addEventListener("focus", () => attach(weight));
      input.addEventListener("input", () => {
        const value = input.valueAsNumber;
        input.ariaInvalid = Number.isFinite(value) ? null : "true";
        if (input.ariaInvalid) return;
        Object.assign(weight, { value, text: String(value) });
        attach(weight);
        changed();
      });
      input.addEventListener("blur", () => set(weight, weight.value, weight.text));
      return (weight.field = input);
    };
    const matrices = layers.map((layer) => {
      const sources = [null, ...layer.columns.map((node) => nodes[node])];
      const used = [...sources.keys()].filter((i) => layer.units.some((unit) => unit.weights[i]));
      const rows = layer.units.map((unit) => {
        const { name } = nodes[unit.node];
        const cells = used.map((i) => {
          const label = i ? `Weight from ${sources[i].name} to ${name}` : `Bias of ${name}`;
          return element("td", {}, unit.weights[i] ? field(unit.weights[i], label) : "");
        });
        return line(header("row", named(nodes[unit.node])), ...cells);
      });
      const headings = [["unit"], ...used.map((i) => [i ? named(sources[i]) : "bias"])];
      return table(layers.length > 1 ? `Weights into layer ${layer.number}` : "Weights", headings, rows);
    });
    slider.addEventListener("input", () => {
      set(current, Number(slider.valueAsNumber.toPrecision(12)));
      changed();
    });
    const setAll = (name, valueOf) => {
      const settings = [...weights.values()].map((weight) => [weight, ...valueOf(weight)]);
      const onclick = () => {
        for (const setting of settings) set(...setting);
        attach(current);
        changed();
      };
      return element("button", { type: "button", onclick }, name);
    };
    attach(weights.values().next().value);
    return element(
      "div",
      { className: "derive-controls" },
      ...matrices,
      element("label", {}, sliderName, slider),
      element("p", {}, setAll("Start again", ({ value, text }) => [value, text]), setAll("Set all to 0", () => [0])),
    );
  }

  function start(root) {
    const data = JSON.parse(root.dataset.playground);
    const entries = data.layers.flatMap((layer) => layer.units.flatMap((unit) => unit.weights));
    const weights = new Map(entries.filter(Boolean).map((weight) => [weight.id, weight]));
    const updates = [];
    const refresh = () => updates.forEach((update) => update());
    const shown = ([view, update]) => (updates.push(update), view);
    const side = (...views) => element("div", { className: "derive-side" }, ...views.filter(Boolean));
    const lead = [element("strong", {}, "Playground."), " Change any weight. This is a floating-point preview, not a proof."];
    root.replaceChildren(
      element("p", {}, ...lead),
      data.goal ? shown(goalView(data)) : "",
      side(shown(diagramView(data, weights)), controls(data, weights, refresh)),
      side(shown(tableView(data, root)), data.plane && shown(planeView(data))),
      shown(specView(data, weights)),
    );
    link(root);
    root.querySelector("[type=radio]").checked = true;
    refresh();
  }

  onPage(() => document.querySelectorAll(".derive-playground").forEach(start));
})();
