// Recommendations for a cart, each with its reason.

import { datasetUrl, get } from "../api/client.js";
import { itemSource } from "../api/names.js";
import { h, named } from "../lib/dom.js";
import { counted, integer, isolated, percent, times } from "../lib/format.js";
import { detailHref, unit } from "../lib/results.js";
import { apiParams, leadingTo, listParam, watchParams } from "../lib/route.js";
import { iconButton } from "../ui/controls.js";
import { curlButton } from "../ui/curl.js";
import { namesField } from "../ui/params.js";
import { bar, card, namesInWords, pageHeader } from "../ui/parts.js";
import { region } from "../ui/region.js";
import { emptyState, noteList } from "../ui/states.js";
/** @import { Recommendation, Rule } from "../api/types.js" */

/** @type {import("./dataset.js").View} */
export function cartView(dataset, lifetime) {
  const noun = unit(dataset);
  const url = () => datasetUrl(dataset.id, "recommendations", apiParams());
  const cart = listParam("item");
  const offers = region(lifetime);

  watchParams(lifetime, () => {
    offers.show(url(), async (signal) => {
      /** @type {{ data: Recommendation[], unknown_items: string[] }} */
      const { data, unknown_items } = await get(url(), signal);
      const notes = unknown_items.map((item) => ({
        code: "unknown",
        message: `“${isolated(item)}” is not in this dataset.`,
      }));
      if (cart.values().length === 0)
        notes.push({ code: "empty", message: "The cart is empty, so these are the most popular items." });
      const rows = data.map((offer, rank) =>
        offerRow(offer, { rank, best: data[0].score, noun }, () => cart.add(offer.item)),
      );
      return [
        noteList(notes),
        rows.length ? h("ol.offers", {}, ...rows) : emptyState("There is nothing left to recommend"),
      ];
    });
  });

  return h(
    "div",
    {},
    pageHeader(
      "Cart",
      "Pick items to see what to offer next, and why.",
      curlButton(() => [{ about: "Recommendations", url: url() }]),
    ),
    h(
      "div.with-sidebar",
      {},
      h(
        "aside.card.stack",
        { ariaLabel: "Cart" },
        namesField("item", itemSource(dataset), "Search for an item", lifetime),
      ),
      card(
        {
          title: "Recommendations",
          about: "The score is roughly the chance that an item is the next one added.",
        },
        offers.element,
      ),
    ),
  );
}

/**
 * @param {Recommendation} offer
 * @param {{ rank: number, best: number, noun: string }} context `best` is the highest score.
 * @param {() => void} onAdd
 */
function offerRow({ item, score, because }, { rank, best, noun }, onAdd) {
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("h3", {}, named(item)),
      h("p.muted", {}, because ? reason(because, noun) : `Popular in these ${noun}s.`),
    ),
    h("span.score", {}, bar(score / best), percent(score)),
    Object.assign(iconButton("plus", `Add ${item} to the cart`, onAdd), { name: `add-${rank}` }),
  );
}

/**
 * @param {Rule} rule
 * @param {string} noun
 */
const reason = (rule, noun) =>
  leadingTo(
    () => detailHref(rule),
    h(
      "a",
      {},
      `In ${integer(rule.count)} of the ${counted(rule.antecedent_count, noun)} with `,
      ...namesInWords(rule.antecedent),
      ` (${percent(rule.confidence)}), ${times(rule.lift)} its usual rate.`,
    ),
  );
