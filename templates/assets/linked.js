// Links the views within a block. Choosing a row of a table shows its values on the diagram and
// its working next to the table; pointing at a weight or a unit lights it wherever it appears.
(() => {
  "use strict";

  const SCOPE = ".derive-playground, .derive";
  let groups = 0;

  /** Find matches in a block, but not in a playground inside it, which has weights of its own. */
  const within = (scope, selector) =>
    [...scope.querySelectorAll(selector)].filter((found) => found.closest(SCOPE) === scope);

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  /** Rewrite a diagram's label, and fit its backing to the new text. */
  function relabel(label, content) {
    const [text, backing] = ["text", "rect"].map((tag) => label.querySelector(tag));
    text.textContent = content;
    text.removeAttribute("x");
    text.setAttribute("text-anchor", "middle");
    // A figure in a folded answer cannot be measured.
    const width = (text.getComputedTextLength() || 5.5 * content.length) + 3;
    backing?.setAttribute("x", -width / 2);
    backing?.setAttribute("width", content ? width : 0);
  }

  function showValues(scope, row) {
    const values = JSON.parse(row.dataset.values ?? "{}");
    for (const slot of within(scope, "[data-value].derive-free")) {
      relabel(slot, values[slot.dataset.value] ?? "");
    }
  }

  /** Copy the row's working under its table, and the diagram too if that is out of sight. */
  function showBeside(scope, row, panel) {
    panel.replaceChildren();
    const diagram = within(scope, ".derive-free")[0]?.closest(".derive-figure");
    const table = row.closest("table").getBoundingClientRect();
    const box = diagram?.getBoundingClientRect();
    if (box && Math.max(table.top - box.bottom, box.top - table.bottom) > innerHeight / 3) {
      panel.append(diagram.cloneNode(true));
    }
    const working = within(scope, ".derive-working").find((w) => w.dataset.row === row.dataset.row);
    if (working) panel.append(working.cloneNode(true));
  }

  /** Give a table's rows radio buttons, which bring the arrow keys with them. */
  function linkTable(scope, table) {
    const name = `derive-row-${++groups}`;
    const panel = element("div", { className: "derive-chosen", ariaLive: "polite" });
    const holder = table.closest(".derive-scroll, .md-typeset__scrollwrap") ?? table;
    const pair = element("div", { className: "derive-pair" });
    holder.replaceWith(pair);
    pair.append(holder, panel);
    const heading = element("span", { className: "derive-unseen" }, "Show");
    table.tHead?.rows[0].prepend(element("th", { scope: "col" }, heading));
    [...table.tBodies[0].rows].forEach((row, index) => {
      const cell = row.insertCell(0);
      if (!("row" in row.dataset)) return;
      const radio = element("input", { type: "radio", name, ariaLabel: `Show row ${index + 1}` });
      cell.append(radio);
      row.addEventListener("click", () => {
        radio.checked = true;
        radio.focus({ preventScroll: true });
        showValues(scope, row);
        showBeside(scope, row, panel);
      });
    });
    table.classList.add("derive-linked");
  }

  function link(scope) {
    // A diagram that has values already belongs to a worked example, and keeps them.
    for (const drawing of within(scope, ".derive-drawing")) {
      const slots = [...drawing.querySelectorAll("[data-value]")];
      if (slots.every((slot) => !slot.textContent)) {
        for (const slot of slots) slot.classList.add("derive-free");
      }
    }
    for (const edge of within(scope, "path[data-term][fill=none]")) {
      const target = edge.cloneNode();
      target.setAttribute("class", "derive-target");
      edge.before(target);
    }
    if (within(scope, ".derive-free, .derive-working").length) {
      for (const table of within(scope, "table:has(tr[data-row])")) linkTable(scope, table);
    }
    for (const figure of within(scope, ".derive-figure")) scrollable.observe(figure);
  }

  /** A figure too wide for a phone scrolls, so the keyboard must be able to reach it. */
  const scrollable = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });

  function light(target) {
    for (const lit of document.querySelectorAll(".derive-lit")) lit.classList.remove("derive-lit");
    const idOf = ({ dataset }) => dataset.term ?? dataset.node;
    const term = target?.closest("[data-term], [data-node]");
    const scope = term?.closest(SCOPE);
    for (const other of scope ? within(scope, "[data-term], [data-node]") : []) {
      if (idOf(other) === idOf(term)) other.classList.add("derive-lit");
    }
  }

  for (const type of ["pointerover", "focusin"]) {
    document.addEventListener(type, ({ target }) => light(target));
  }

  /** Run on every page, including those that Material's instant loading swaps in. */
  function onPage(start) {
    if (window.document$) window.document$.subscribe(start);
    else if (document.readyState !== "loading") start();
    else document.addEventListener("DOMContentLoaded", start);
  }

  window.deriveViews = { element, link, onPage, relabel, showValues };
  onPage(() => document.querySelectorAll(".derive").forEach(link));
})();
