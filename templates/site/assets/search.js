// The search box: a combobox whose options are links.
/* global ranking */
(() => {
  "use strict";

  const { root, page } = document.body.dataset;
  /** @param {string} selector */
  const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(`.search ${selector}`));
  const input = /** @type {HTMLInputElement} */ (part("input"));
  const popup = part(".results");
  const list = part("[role=listbox]");
  const status = part("[role=status]");
  const optionTemplate = /** @type {HTMLTemplateElement} */ (part("template")).content.children[0];

  /** @type {Promise<SearchIndex | undefined> | undefined} */
  let indexLoaded;
  let selected = 0;
  /** Escape has closed the results, and nothing has asked for them since. */
  let isDismissed = false;

  /** The index comes as a script, on first use: a page opened from a file may not fetch it. */
  function loadIndex() {
    indexLoaded ??= new Promise((resolve) => {
      const script = document.createElement("script");
      script.src = `${root}assets/search-index.js`;
      script.onload = () => resolve(globalThis.searchIndex);
      script.onerror = () => resolve((indexLoaded = undefined));
      document.head.append(script);
    });
    return indexLoaded;
  }

  /**
   * Text with the last place of each term marked.
   * @type {(text: string, terms: string[]) => (string | Node)[]}
   */
  function marked(text, terms) {
    const ranges = terms.map((term) => [text.toLowerCase().lastIndexOf(term), term.length]);
    const nodes = [];
    let position = 0;
    for (const [start, length] of ranges.sort(([a], [b]) => a - b)) {
      if (start < position) continue;
      const mark = document.createElement("mark");
      mark.textContent = text.slice(start, start + length);
      nodes.push(text.slice(position, start), mark);
      position = start + length;
    }
    return [...nodes, text.slice(position)];
  }

  /** @type {(result: Result, position: number, terms: string[]) => HTMLElement} */
  function optionFor({ kind, field, anchor, note }, position, terms) {
    const option = /** @type {HTMLAnchorElement} */ (optionTemplate.cloneNode(true));
    const apiVersion = [kind.group, kind.version].filter(Boolean).join("/");
    const [found, where, why] = option.children;
    // Marks on "of" and "a" would land inside other words.
    const words = terms.filter((term) => term.length > 2 || terms.length === 1).map(ranking.singular);
    option.id = `.result-${position}`;
    option.href = `${root}${kind.page}.html${anchor && `#${anchor}`}`;
    option.classList.toggle("is-field", field !== "");
    found.append(...marked(field || kind.kind, words));
    where.append(...marked(field ? `${kind.kind} · ${apiVersion}` : apiVersion, words));
    if (kind.deprecated) {
      where.append(
        " · ",
        Object.assign(document.createElement("b"), { className: "deprecated", textContent: "deprecated" }),
      );
    }
    why.append(...marked(note, words));
    return option;
  }

  /** @param {boolean} isShown */
  function show(isShown) {
    popup.hidden = !isShown;
    input.setAttribute("aria-expanded", String(isShown));
  }

  /** @param {number} position */
  function select(position) {
    const options = [...list.querySelectorAll("a")];
    selected = (position + options.length) % options.length;
    options.forEach((option, at) => option.setAttribute("aria-selected", String(at === selected)));
    input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
    if (options.length === 0) return;
    // `scrollIntoView` could move the page as well.
    const { offsetTop, offsetHeight } = options[selected];
    list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
  }

  async function search() {
    isDismissed = false;
    if (!globalThis.searchIndex) {
      status.textContent = "Loading the search index…";
      show(true);
    }
    const index = await loadIndex();
    const terms = ranking.termsOf(input.value);
    const results = index ? ranking.rank(index, input.value, page) : [];
    list.replaceChildren(...results.map((result, position) => optionFor(result, position, terms)));
    if (!index) status.textContent = "The search index could not be loaded.";
    else status.textContent = results.length > 0 ? "↑ ↓ to choose, Enter to open" : "Nothing matches.";
    show(terms.length > 0 && document.activeElement === input && !isDismissed);
    select(0);
  }

  /** Waits its turn behind any search that is waiting for the index. */
  async function follow() {
    await loadIndex();
    if (!popup.hidden) list.querySelectorAll("a")[selected]?.click();
  }

  function dismiss() {
    if (isDismissed || input.value === "") input.blur();
    isDismissed = true;
    show(false);
  }

  /** @type {Record<string, () => unknown>} */
  const keys = {
    ArrowDown: () => (popup.hidden ? search() : select(selected + 1)),
    ArrowUp: () => select(selected - 1),
    Enter: () => (isDismissed ? search() : follow()),
    Escape: dismiss,
  };

  input.addEventListener("focus", search);
  input.addEventListener("input", search);
  input.addEventListener("blur", () => show(false));
  input.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key) || event.isComposing) return;
    event.preventDefault();
    keys[event.key]();
  });
  // Losing the focus would hide the option before the click lands.
  popup.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => input.blur());

  document.addEventListener("keydown", (event) => {
    const isShortcut = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && event.target !== input;
    if (!isShortcut) return;
    event.preventDefault();
    input.focus({ preventScroll: true });
    input.select();
  });
})();
