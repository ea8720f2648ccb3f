// The field tree: its folds, and the field that the address points at.
/* global ranking */
(() => {
  "use strict";

  /** @param {Element | null | undefined} field */
  const detailsOf = (field) => /** @type {HTMLDetailsElement | null} */ (field?.querySelector(":scope > details"));
  /** @param {Element | null} details */
  const listOf = (details) => details?.querySelector(":scope > ul");
  /** @param {string} anchor */
  const spelled = (anchor) => anchor.split(".").map(ranking.nameOf).join(".");

  /**
   * A large page writes each shape once. This gives another field of that shape a copy, under its own anchors.
   * @type {Shared["tree"]["fill"]}
   */
  function fill(details) {
    if (!details) return;
    const source = details.getAttribute("data-same-as");
    if (source && !listOf(details)) copyShape(source, details);
    // The parts of an operation open with it.
    for (const inner of details.querySelectorAll("[data-same-as][open]:not(:has(> ul))")) fill(inner);
  }

  /** @type {(source: string, details: Element) => void} */
  function copyShape(source, details) {
    const copy = /** @type {Element} */ (listOf(detailsOf(document.getElementById(source)))?.cloneNode(true));
    for (const leftover of copy.querySelectorAll("[data-same-as] > ul, .missing")) leftover.remove();
    // The parts of an operation are as open in a copy as where they are written out.
    for (const inner of copy.querySelectorAll("details")) inner.open = inner.hasAttribute("data-opens");
    for (const field of copy.querySelectorAll("li")) {
      field.id = details.parentElement?.id + field.id.slice(source.length);
      field.classList.remove("current");
      field.querySelector(".link")?.setAttribute("tabindex", "-1");
      field.querySelector(".name")?.setAttribute("href", `#${field.id}`);
    }
    details.append(copy);
  }

  /**
   * The fields that an anchor passes through, as far as they exist.
   * @type {Shared["tree"]["fieldsAlong"]}
   */
  function fieldsAlong(anchor) {
    /** @type {HTMLElement[]} */
    const fields = [];
    for (const step of anchor.split(".")) {
      const next = document.getElementById(fields.length > 0 ? `${fields.at(-1)?.id}.${step}` : step);
      if (!next) break;
      fields.push(next);
      fill(detailsOf(next));
    }
    return fields;
  }

  /** @type {(anchor: string, nearest: HTMLElement | undefined) => HTMLElement} */
  function sayMissing(anchor, nearest) {
    const notice = document.createElement("p");
    notice.className = "warning missing";
    notice.setAttribute("role", "alert");
    notice.textContent = `This page has no ${spelled(anchor)}.`;
    if (nearest) notice.append(` The nearest field is ${spelled(nearest.id)}.`);
    (nearest ?? document.querySelector("main > header, main"))?.prepend(notice);
    return notice;
  }

  /** The address's anchor, without the indexes of a path that was pasted there. */
  function currentAnchor() {
    const anchor = location.hash.slice(1).replace(/%(7e|3a|5b|5d)/gi, decodeURIComponent);
    return anchor.replace(/\[[^\]]*\]?/g, "");
  }

  /**
   * Marks the field that the address names. With `moves`, it also opens the way there and scrolls to it.
   * @type {Shared["tree"]["reveal"]}
   */
  function reveal({ moves }) {
    document.querySelector("li.current .link")?.setAttribute("tabindex", "-1");
    document.querySelector("li.current")?.classList.remove("current");
    document.querySelector(".missing")?.remove();
    const anchor = currentAnchor();
    for (const link of document.querySelectorAll("[data-fact='Other versions'] a, .versions a")) {
      /** @type {HTMLAnchorElement} */ (link).hash = anchor;
    }
    if (!anchor) return;

    const fields = fieldsAlong(anchor);
    const target = document.getElementById(anchor);
    const shown = target ?? sayMissing(anchor, fields.at(-1));
    if (target?.matches("li")) {
      target.classList.add("current");
      target.querySelector(".link")?.removeAttribute("tabindex");
      if (fields.length > 1) target.dataset.path = spelled(anchor);
    }
    if (!moves) return;
    for (const field of fields) detailsOf(field)?.setAttribute("open", "");
    shown.scrollIntoView();
    /** @type {HTMLElement | null} */ (shown.closest("li")?.querySelector("a.name"))?.focus({ preventScroll: true });
  }

  // A click fills a fold before it is drawn. The browser also opens one on its own, for "find in page".
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element) fill(target.closest("summary")?.parentElement);
  });
  document.addEventListener(
    "toggle",
    ({ target }) => target instanceof HTMLDetailsElement && target.open && target.checkVisibility() && fill(target),
    true,
  );

  globalThis.tree = { fill, fieldsAlong, reveal };
})();
