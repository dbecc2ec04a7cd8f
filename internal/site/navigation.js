
// The page holds every view, and shows the one that the address points into.
addEventListener("DOMContentLoaded", () => {
  const nav = document.getElementById("page-nav");
  const menu = document.getElementById("menu-button");
  const pageTitle = document.title;
  const navLinks = new Map([...nav.querySelectorAll("a[href^='#']")].map((a) => [a.hash.slice(1), a]));

  function setMenu(open) {
    document.documentElement.classList.toggle("menu-open", open);
    menu.setAttribute("aria-expanded", open);
  }

  function focusOn(element) {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }

  // unpack parses the view that is or holds an anchor, if it is still text.
  function unpack(id) {
    const packed = [...document.querySelectorAll(".view > noscript")];
    const holder = packed.find((text) => text.parentElement.id === id) ?? packed.find((text) => text.textContent.includes(` id="${id}">`));
    if (holder) holder.outerHTML = holder.textContent;
  }

  // show returns the element that it brought into sight.
  function show() {
    const id = location.hash.slice(1);
    unpack(id);
    const named = document.getElementById(id);
    const target = named?.closest(".view") ? named : document.getElementById("api-overview");
    const view = target.closest(".view");
    document.querySelector(".view.current")?.classList.remove("current");
    document.querySelector(".target")?.classList.remove("target");
    view.classList.add("current");
    target.classList.add("target");
    document.title = view.id === "api-overview" ? pageTitle : `${target.id.replace("api-changes", "Changes")} · ${pageTitle}`;
    setMenu(false);

    nav.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const link = navLinks.get(target.id) ?? navLinks.get(view.id);
    link.setAttribute("aria-current", "location");
    unfold(link);
    link.scrollIntoView({ block: "nearest" });

    // Going back returns to where the reader was, not to the top of what the address names.
    if (history.state?.top === undefined) {
      target.scrollIntoView();
    } else {
      scrollTo(0, history.state.top);
    }
    return target;
  }

  history.scrollRestoration = "manual";
  const remember = () => history.replaceState({ top: scrollY }, "");
  addEventListener("scrollend", remember);
  addEventListener("hashchange", () => focusOn(show()));
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link?.matches(".skip")) {
      event.preventDefault();
      focusOn(document.querySelector(".view.current"));
    } else if (link?.hash === location.hash) {
      history.replaceState(null, "");
      focusOn(show());
    } else if (link) {
      remember();
    }
  });
  menu.addEventListener("click", () => setMenu(menu.getAttribute("aria-expanded") === "false"));
  addEventListener("keydown", (event) => event.key === "Escape" && setMenu(false));
  show();
});
