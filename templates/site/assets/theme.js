// Runs before the page is drawn, so that it never flashes in the wrong theme or with the wrong controls.
(() => {
  "use strict";

  /**
   * The reader's choices. A browser may refuse storage, and then they last for one page.
   * @type {Shared["preferences"]}
   */
  const preferences = {
    get(name) {
      try {
        return localStorage.getItem(`crd-gen.${name}`);
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        localStorage.setItem(`crd-gen.${name}`, value);
      } catch {
        // The choice is already applied to this page.
      }
    },
  };

  const root = document.documentElement;
  root.classList.add("has-script");
  root.dataset.theme = preferences.get("theme") ?? "system";

  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("button.theme"))) return;
    const { theme } = root.dataset;
    const isDark = theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
    root.dataset.theme = isDark ? "light" : "dark";
    preferences.set("theme", root.dataset.theme);
  });

  globalThis.preferences = preferences;
})();
