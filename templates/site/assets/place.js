// Keeps the reader's place, which is the open folds and the scroll position, for each entry of the history.
/* global tree */
(() => {
  "use strict";

  /** @typedef {{ folds: [owner: string, position: number][], top: number }} Place */

  const SETTLING_MILLISECONDS = 150;

  let entry = "";
  let timer = 0;

  /**
   * The folds of a field, or of the page's header, without those of the fields inside.
   * @param {Element} owner
   */
  const foldsOf = (owner) => [...owner.querySelectorAll(":scope > details, :scope > :is(.facts, header) details")];

  function save() {
    clearTimeout(timer);
    // The address has moved on, and `arrive` is still to come.
    if (history.state?.entry !== entry) return;
    /** @type {Place} */
    const place = { folds: [], top: scrollY };
    for (const fold of document.querySelectorAll("details[open]")) {
      const owner = fold.closest("[id]");
      if (owner) place.folds.push([owner.id, foldsOf(owner).indexOf(fold)]);
    }
    try {
      sessionStorage.setItem(entry, JSON.stringify(place));
    } catch {
      // Without storage, a return leads to the address's field.
    }
  }

  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(save, SETTLING_MILLISECONDS);
  }

  /** @returns {Place | null} */
  function saved() {
    try {
      return JSON.parse(sessionStorage.getItem(entry) ?? "null");
    } catch {
      return null;
    }
  }

  function arrive() {
    entry = history.state?.entry ?? `crd-gen.place.${Math.random()}`;
    history.replaceState({ entry }, "");
    const place = saved();
    tree.reveal({ moves: !place });
    if (!place) return;
    for (const fold of document.querySelectorAll("details[open]")) fold.removeAttribute("open");
    for (const [id, position] of place.folds) {
      tree.fieldsAlong(id);
      const owner = document.getElementById(id);
      if (owner) foldsOf(owner)[position]?.setAttribute("open", "");
    }
    scrollTo(0, place.top);
  }

  document.addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a");
    if (!link) return;
    save();
    // A link to where we already are changes no hash, and its field may have been folded since.
    if (link.href === location.href) tree.reveal({ moves: true });
  });
  document.addEventListener("toggle", saveSoon, true);
  addEventListener("scroll", saveSoon);
  addEventListener("pagehide", save);
  addEventListener("hashchange", arrive);
  // Such a link also clears the entry's state.
  addEventListener("popstate", ({ state }) => state ?? setTimeout(() => history.state ?? arrive()));
  arrive();
})();
