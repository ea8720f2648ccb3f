// A kind's page: the field tree, deep links and the example.
/* global preferences */
(() => {
  "use strict";

  /** "Expand all" stops at this many fields, as a recursive type has no last one. */
  const MOST_EXPANDED_FIELDS = 2000;

  const detailsOf = (field) => field?.querySelector(":scope > details");
  const listOf = (details) => details?.querySelector(":scope > ul");

  /** A large page writes each shape once. This gives another field of that shape a copy, under its own anchors. */
  function fill(details) {
    const source = details?.dataset.sameAs;
    if (source === undefined || listOf(details)) return;
    const copy = listOf(detailsOf(document.getElementById(source))).cloneNode(true);
    for (const earlierCopy of copy.querySelectorAll("[data-same-as] > ul")) earlierCopy.remove();
    for (const inner of copy.querySelectorAll("details")) inner.open = false;
    for (const field of copy.querySelectorAll("li")) {
      field.id = details.parentElement.id + field.id.slice(source.length);
      field.classList.remove("current");
      field.querySelector(".name").setAttribute("href", `#${field.id}`);
    }
    details.append(copy);
  }

  function open(details) {
    fill(details);
    if (details) details.open = true;
  }

  /** Opens the tree along an anchor, and returns its field, or the nearest one that exists. */
  function openPath(anchor) {
    let field;
    for (const step of anchor.split(".")) {
      const next = document.getElementById(field ? `${field.id}.${step}` : step);
      if (!next) break;
      field = next;
      open(detailsOf(field));
    }
    return field;
  }

  function reveal() {
    document.querySelector("li.current")?.classList.remove("current");
    const field = openPath(location.hash.slice(1).replace(/%7e/gi, "~").replace(/%3a/gi, ":"));
    if (!field) return;
    field.classList.add("current");
    field.scrollIntoView();
    field.querySelector(".name").focus({ preventScroll: true });
  }

  function expandAll() {
    const fields = [...document.querySelectorAll(".tree > ul > li")];
    for (const field of fields) {
      if (fields.length > MOST_EXPANDED_FIELDS) break;
      for (const rule of field.querySelectorAll(":scope > .facts details")) rule.open = true;
      open(detailsOf(field));
      fields.push(...(listOf(detailsOf(field))?.children ?? []));
    }
  }

  function collapseAll() {
    for (const details of document.querySelectorAll(".tree details[open]")) details.open = false;
  }

  function showForm(form) {
    const figures = [...document.querySelectorAll(".example figure")];
    const shown = figures.find((figure) => figure.dataset.form === form) ?? figures[0];
    for (const figure of figures) figure.hidden = figure !== shown;
    for (const tab of document.querySelectorAll(".tabs button")) {
      tab.setAttribute("aria-pressed", tab.value === shown.dataset.form);
    }
  }

  async function copyExample(button) {
    const code = document.querySelector(".example figure:not([hidden]) code");
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page served over plain http has no clipboard API.
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  const actions = {
    expand: expandAll,
    collapse: collapseAll,
    copy: copyExample,
    show(tab) {
      showForm(tab.value);
      preferences.set("form", tab.value);
    },
  };

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-action]");
    if (button) actions[button.dataset.action](button);
    fill(event.target.closest("summary")?.parentElement);
    // A link to where we already are changes no hash, and its field may have been folded since.
    if (event.target.closest("a")?.href === location.href) reveal();
  });
  // The browser also opens a `details` on its own, to show what "find in page" found.
  document.addEventListener("toggle", ({ target }) => target.open && fill(target), true);
  addEventListener("hashchange", reveal);

  const currentKind = document.querySelector(".sidebar [aria-current]");
  currentKind?.parentElement.scrollTo(0, currentKind.offsetTop - innerHeight / 2);
  showForm(preferences.get("form"));
  reveal();
})();
