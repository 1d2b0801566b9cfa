// Shows the page that the URL names.

import { fill, h } from "./lib/dom.js";
import { currentRoute } from "./lib/route.js";
import { latestOnly } from "./lib/tasks.js";
import { datasetPage } from "./views/dataset.js";
import { homePage } from "./views/home.js";
import { masthead } from "./views/masthead.js";

const top = masthead();
const main = h("main", { tabIndex: -1 });
const skip = h("button.button.skip", { onclick: () => main.focus() }, "Skip to content");
const nextLifetime = latestOnly();
/** @type {string | undefined} */
let shown;

/** A page is built once. It follows later changes of its own parameters itself. */
function navigate() {
  const { dataset, view } = currentRoute();
  const page = dataset ? `${dataset}/${view}` : "";
  if (page === shown) return;
  shown = page;
  fill(main, dataset ? datasetPage(dataset, view, nextLifetime()) : homePage(nextLifetime()));
  scrollTo(0, 0);
}

document.body.append(skip, top, main);
addEventListener("hashchange", navigate);
addEventListener("datasetchange", () => {
  shown = undefined;
  navigate();
});
navigate();
