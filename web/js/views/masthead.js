// The bar above every page: where one is, the dataset's views, and settings.

import { key, served } from "../api/client.js";
import { fill, h } from "../lib/dom.js";
import { rememberView, rememberedHref } from "../lib/memory.js";
import { currentRoute, leadingTo } from "../lib/route.js";
import { iconButton } from "../ui/controls.js";
import { VIEWS } from "./dataset.js";

const THEME = "basketry-theme";

/** The theme is the system's until the user picks the other one. */
function themeButton() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem(THEME) ?? "system";
  return iconButton("theme", "Switch between light and dark", () => {
    const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    root.dataset.theme = root.dataset.theme === opposite ? "system" : opposite;
    localStorage.setItem(THEME, root.dataset.theme);
  });
}

function keyButton() {
  const element = iconButton("key", "Forget the API key", () => {
    key.forget();
    location.reload();
  });
  const update = () => (element.hidden = !key.get());
  addEventListener("keychange", update);
  update();
  return element;
}

export function masthead() {
  const place = h("span.place");
  const tabs = h("nav.tabs", { ariaLabel: "Views" });

  function update() {
    const { dataset, view } = currentRoute();
    rememberView();
    const links = [...VIEWS].map(([name, { title }]) =>
      leadingTo(
        () => rememberedHref(name),
        h("a", { name, ariaCurrent: name === view ? "page" : null }, title),
      ),
    );
    place.textContent = dataset;
    tabs.hidden = !dataset;
    fill(tabs, ...links);
    document.title = [dataset && VIEWS.get(view)?.title, dataset, "Basketry"].filter(Boolean).join(" · ");
  }

  addEventListener("hashchange", update);
  update();
  const logo = h("img", { src: served("/assets/icon.svg"), alt: "", width: 26, height: 26 });
  return h(
    "header.masthead",
    {},
    h("div.trail", {}, h("a.brand", { href: "#/", title: "All datasets" }, logo, "Basketry"), place),
    tabs,
    h("div.actions", {}, h("a.button.quiet", { href: served("/docs") }, "API"), keyButton(), themeButton()),
  );
}
