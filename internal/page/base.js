"use strict";
// Runs before the body is parsed, so that a page never flashes in the wrong theme or layout.
{
  const root = document.documentElement;
  const themeKey = "protodiff-theme";
  root.classList.add("js");

  // Browsers deny storage to sandboxed pages, which is how CI systems show artifacts.
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  root.dataset.theme = withStorage((storage) => storage.getItem(themeKey)) ?? "";

  const actions = {
    theme() {
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
      root.dataset.theme = next === system ? "" : next;
      withStorage((storage) => storage.setItem(themeKey, root.dataset.theme));
    },
    async copy(button) {
      const code = button.closest("figure").querySelector("pre");
      try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(code);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    },
  };
  addEventListener("click", (event) => {
    const button = event.target.closest("[data-action]");
    actions[button?.dataset.action]?.(button);
  });

  addEventListener("keydown", (event) => {
    const search = document.querySelector("input[type=search]");
    if (search && event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.focus();
      search.select();
    }
  });
}

// searchWords splits a query into the words that must all be found.
function searchWords(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

// unfold opens every <details> around an element, and the element itself.
function unfold(element) {
  for (let folded = element.closest("details"); folded; folded = folded.parentElement.closest("details")) {
    folded.open = true;
  }
}
