// Copies a formula's LaTeX: by its button, by a double click, or as part of a copied selection.
// It also lets the keyboard reach whatever is too wide for the page, and so scrolls.
(() => {
  "use strict";

  const notice = Object.assign(document.createElement("div"), {
    className: "derive-notice",
    role: "status",
  });
  let timer;

  function announce(text) {
    notice.textContent = text;
    clearTimeout(timer);
    timer = setTimeout(() => notice.replaceChildren(), 1500);
  }

  async function copy(formula) {
    try {
      await navigator.clipboard.writeText(formula.dataset.latex);
      announce("LaTeX copied");
    } catch {
      // Only a secure page has the clipboard.
      prompt("Copy this LaTeX:", formula.dataset.latex);
    }
  }

  document.addEventListener("click", ({ target }) => {
    if (target.matches(".derive-copy")) copy(target.closest("[data-latex]"));
  });

  document.addEventListener("dblclick", ({ target }) => {
    const formula = target.closest(".derive-inline");
    if (formula) copy(formula);
  });

  document.addEventListener("copy", (event) => {
    const selection = getSelection();
    if (selection.isCollapsed) return;
    const range = selection.getRangeAt(0).cloneRange();
    const around = (node) => (node.closest ? node : node.parentElement).closest("[data-latex]");
    const [first, last] = [range.startContainer, range.endContainer].map(around);
    if (first) range.setStartBefore(first);
    if (last) range.setEndAfter(last);
    const copied = document.createElement("div");
    copied.append(range.cloneContents());
    const formulas = copied.querySelectorAll(".derive-inline, .derive-display");
    if (!formulas.length) return;
    for (const formula of formulas) {
      const fence = formula.matches(".derive-display") ? "\n$$\n" : "$";
      formula.replaceChildren(fence + formula.dataset.latex + fence);
    }
    // Only what is laid out has the line breaks and tabs of its paragraphs and cells.
    document.body.append(copied);
    event.clipboardData.setData("text/plain", copied.innerText);
    copied.remove();
    event.preventDefault();
  });

  function markScrolling(box) {
    // On a phone, what is too wide is first set smaller.
    if (box.scrollWidth > box.clientWidth + 1) box.classList.add("derive-wide");
    const hidden = box.scrollWidth - box.clientWidth;
    if (hidden > 1) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
    box.classList.toggle("derive-more", hidden - box.scrollLeft > 2);
  }

  const widths = new ResizeObserver((entries) => {
    const boxes = new Set(entries.map(({ target }) => target.closest(".derive-scroll")));
    requestAnimationFrame(() => boxes.forEach((box) => box && markScrolling(box)));
  });

  document.addEventListener(
    "scroll",
    ({ target }) => target.matches?.(".derive-scroll") && markScrolling(target),
    true,
  );

  window.deriveViews.onPage(() => {
    document.body.append(notice);
    for (const formula of document.querySelectorAll(".derive-display")) {
      const button = { className: "derive-copy", type: "button", textContent: "Copy LaTeX" };
      formula.append(window.deriveViews.element("button", button));
    }
    // The content's width changes too, when the maths font arrives.
    for (const box of document.querySelectorAll(".derive-scroll, .derive-scroll > *")) {
      widths.observe(box);
    }
  });
})();
