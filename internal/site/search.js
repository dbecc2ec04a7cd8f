
// Search ranks names above routes, and those above comments.
addEventListener("DOMContentLoaded", () => {
  const shownAtMost = 40;
  const kindOrder = ["service", "rpc", "message", "enum", "schema", "package", "field", "value"];
  const box = document.getElementById("search-box");
  const panel = document.getElementById("search-panel");
  const list = document.getElementById("search-results");
  const status = document.getElementById("search-status");
  let entries;
  let selected = 0;

  // Leaving underscores out lets page_size and pageSize find each other.
  const fold = (text) => text.toLowerCase().replaceAll("_", "");

  function entryOf({ id, kind, name, routes = [], comment = "" }) {
    return {
      id, kind, name,
      detail: routes[0] ?? id,
      foldedName: fold(name),
      address: fold([id, name, ...routes].join(" ")),
      comment: fold(comment),
    };
  }

  // rank is lower for a better match, and -1 for none.
  function rank(entry, words) {
    const whole = words.join("");
    const id = fold(entry.id);
    return [
      () => entry.foldedName === whole || id === whole || id.endsWith("." + whole),
      () => entry.foldedName.startsWith(whole),
      () => words.every((word) => entry.foldedName.includes(word)),
      () => words.every((word) => entry.address.includes(word)),
      () => words.every((word) => entry.address.includes(word) || entry.comment.includes(word)),
    ].findIndex((matches) => matches());
  }

  function option(entry, i) {
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const link = make("a", { href: "#" + entry.id, id: `search-result-${i}`, role: "option", tabIndex: -1 });
    link.append(make("b", { textContent: entry.name }), make("span", { textContent: entry.kind, className: "tag" }), make("small", { textContent: entry.detail }));
    return link;
  }

  function select(index) {
    const options = list.children;
    options[selected]?.setAttribute("aria-selected", false);
    selected = (index + options.length) % options.length || 0;
    options[selected]?.setAttribute("aria-selected", true);
    options[selected]?.scrollIntoView({ block: "nearest" });
    box.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
  }

  function setOpen(open) {
    panel.hidden = !open;
    box.setAttribute("aria-expanded", open);
  }

  function search() {
    const words = searchWords(fold(box.value));
    setOpen(words.length > 0);
    if (panel.hidden) return;
    entries ??= JSON.parse(document.getElementById("search-index").textContent).map(entryOf);
    const found = entries
      .map((entry) => ({ entry, rank: rank(entry, words), kind: kindOrder.indexOf(entry.kind) }))
      .filter((match) => match.rank >= 0)
      .sort((a, b) => a.rank - b.rank || a.kind - b.kind || a.entry.name.length - b.entry.name.length);
    list.replaceChildren(...found.slice(0, shownAtMost).map((match, i) => option(match.entry, i)));
    status.textContent = found.length > shownAtMost ? `The best ${shownAtMost} of ${found.length}` : `${found.length || "Nothing"} found`;
    select(0);
  }

  const keys = {
    ArrowDown: () => select(selected + 1),
    ArrowUp: () => select(selected - 1),
    Enter: () => list.children[selected]?.click(),
    Escape: () => setOpen(false),
  };
  box.addEventListener("keydown", (event) => {
    if (!panel.hidden && keys[event.key] && !event.isComposing) {
      event.preventDefault();
      keys[event.key]();
    }
  });
  box.addEventListener("input", search);
  box.addEventListener("focus", search);
  box.addEventListener("blur", () => setOpen(false));
  // The box keeps the focus until a click has landed.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => setOpen(false));
});
