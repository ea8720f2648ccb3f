// The buttons of a kind's page, and its sidebar.
/* global preferences, tree */
(() => {
  "use strict";

  /** "Expand all" stops at this many fields, as a recursive type has no last one. */
  const MOST_EXPANDED_FIELDS = 2000;

  function expandAll() {
    const fields = [...document.querySelectorAll(".tree > ul > li")];
    for (const field of fields) {
      if (fields.length > MOST_EXPANDED_FIELDS) break;
      for (const fold of field.querySelectorAll(":scope > details, :scope > .facts details")) {
        tree.fill(fold);
        fold.setAttribute("open", "");
      }
      fields.push(...field.querySelectorAll(":scope > details > ul > li"));
    }
  }

  function collapseAll() {
    for (const fold of document.querySelectorAll(".tree details[open]")) fold.removeAttribute("open");
  }

  /** @param {string | null} form */
  function showForm(form) {
    const figures = [...document.querySelectorAll("figure")];
    const shown = figures.find((figure) => figure.dataset.form === form) ?? figures[0];
    for (const figure of figures) figure.hidden = figure !== shown;
    for (const tab of document.querySelectorAll(".tabs button")) {
      tab.setAttribute("aria-pressed", String(tab.getAttribute("value") === shown.dataset.form));
    }
  }

  /** @param {HTMLButtonElement} button */
  async function copyExample(button) {
    const code = /** @type {Element} */ (document.querySelector(".example figure:not([hidden]) code"));
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page served over plain http has no clipboard API.
      getSelection()?.selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  /** @type {Record<string, (button: HTMLButtonElement) => unknown>} */
  const actions = {
    expand: expandAll,
    collapse: collapseAll,
    copy: copyExample,
    show(tab) {
      showForm(tab.value);
      preferences.set("form", tab.value);
    },
  };

  document.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement && target.dataset.action) actions[target.dataset.action](target);
  });

  const currentKind = document.querySelector(".sidebar [aria-current]");
  if (currentKind instanceof HTMLElement)
    currentKind.parentElement?.scrollTo(0, currentKind.offsetTop - innerHeight / 2);
  showForm(preferences.get("form"));
})();
