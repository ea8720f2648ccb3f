// The search box: a combobox whose options are links.
/* global ranking */
(() => {
  "use strict";

  const { root, page } = document.body.dataset;
  const box = document.querySelector(".search");
  const input = box.querySelector("input");
  const popup = box.querySelector(".results");
  const list = box.querySelector("[role=listbox]");
  const status = box.querySelector("[role=status]");
  const optionTemplate = box.querySelector("template").content.firstElementChild;

  let indexLoaded;
  let selected = 0;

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

  /** Text with the last place of each term marked. */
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

  function optionFor({ kind, field, anchor }, position, terms) {
    const option = optionTemplate.cloneNode(true);
    const apiVersion = `${kind.group}/${kind.version}`;
    option.id = `.result-${position}`;
    option.href = `${root}${kind.page}.html${anchor && `#${anchor}`}`;
    option.classList.toggle("is-field", field !== "");
    option.querySelector(".found").append(...marked(field || kind.kind, terms));
    option.querySelector(".where").append(...marked(field ? `${kind.kind} · ${apiVersion}` : apiVersion, terms));
    return option;
  }

  function show(isShown) {
    popup.hidden = !isShown;
    input.setAttribute("aria-expanded", isShown);
  }

  function select(position) {
    const options = [...list.children];
    selected = (position + options.length) % options.length;
    options.forEach((option, at) => option.setAttribute("aria-selected", at === selected));
    input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
    options[selected]?.scrollIntoView({ block: "nearest" });
  }

  async function search() {
    const index = await loadIndex();
    const terms = ranking.termsOf(input.value);
    const results = index ? ranking.rank(index, input.value, page) : [];
    list.replaceChildren(...results.map((result, position) => optionFor(result, position, terms)));
    if (!index) status.textContent = "The search index could not be loaded.";
    else status.textContent = results.length > 0 ? "↑ ↓ to choose, Enter to open" : "No kind or field matches.";
    show(terms.length > 0 && document.activeElement === input);
    select(0);
  }

  const keys = {
    ArrowDown: () => (popup.hidden ? search() : select(selected + 1)),
    ArrowUp: () => select(selected - 1),
    // Waits its turn behind any search that is waiting for the index.
    Enter: () => loadIndex().then(() => list.children[selected]?.click()),
    Escape: () => (popup.hidden ? input.blur() : show(false)),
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
    input.focus();
    input.select();
  });
})();
