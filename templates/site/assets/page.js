// The buttons of a kind's page, and its sidebar.
/* global preferences, tree */
(() => {
  "use strict";

  /** "Expand all" copies shapes into place until the page has this many fields, as a recursive type has no last one. */
  const MOST_FIELDS = 12_000;
  const COPY_LINK = "Copy link";

  function expandAll() {
    const fields = [...document.querySelectorAll(".tree > ul > li")];
    let isCutShort = false;
    for (const field of fields) {
      for (const fold of field.querySelectorAll(":scope > details, :scope > .facts details")) {
        const isLeft = fields.length > MOST_FIELDS && fold.matches("[data-same-as]:not(:has(> ul))");
        isCutShort ||= isLeft;
        if (!isLeft) tree.fill(fold);
        fold.toggleAttribute("open", !isLeft);
      }
      fields.push(...field.querySelectorAll(":scope > details > ul > li"));
    }
    document.querySelector(".expanded")?.toggleAttribute("hidden", !isCutShort);
  }

  function collapseAll() {
    for (const fold of document.querySelectorAll(".tree details[open]"))
      fold.toggleAttribute("open", fold.hasAttribute("data-opens"));
    document.querySelector(".expanded")?.setAttribute("hidden", "");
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

  /** @type {(text: string, button: HTMLButtonElement, label: string) => Promise<void>} */
  async function copy(text, button, label) {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // A page served over plain http has no clipboard API.
      /** @param {ClipboardEvent} event */
      const supply = (event) => {
        event.preventDefault();
        event.clipboardData?.setData("text/plain", text);
      };
      document.addEventListener("copy", supply, { once: true });
      button.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
      document.removeEventListener("copy", supply);
    }
    setTimeout(() => (button.textContent = label), 1500);
  }

  /** They are not in the markup, where they would add a tenth to a site's size. */
  function addLinkButtons() {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "link", textContent: COPY_LINK, tabIndex: -1 });
    button.dataset.action = "link";
    for (const head of document.querySelectorAll(".head"))
      head.insertBefore(button.cloneNode(true), head.querySelector(".method"));
  }

  /** @type {Record<string, (button: HTMLButtonElement) => unknown>} */
  const actions = {
    expand: expandAll,
    collapse: collapseAll,
    copy(button) {
      const code = button.closest(".example")?.querySelector(":scope > pre, figure:not([hidden]) pre");
      return copy(code?.textContent ?? "", button, "Copy");
    },
    link(button) {
      const name = /** @type {HTMLAnchorElement} */ (button.parentElement?.querySelector(".name"));
      return copy(name.href, button, COPY_LINK);
    },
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
  addLinkButtons();
  showForm(preferences.get("form"));
})();
