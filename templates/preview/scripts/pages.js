// A chapter or sheet as printed, in facing pages.

import { keep, state } from "./address.js";
import { element, one, showWarnings } from "./page.js";
import { showRefusal } from "./rules.js";
import { request } from "./server.js";

const [view, chooser, spreads] = ["#pages", "#chapter", "#spreads"].map(one);
let listed = "";

export function showPages() {
  for (const page of spreads.children) page.classList.add("stale");
  let failure = {};
  request("pages", { changes: state.changes, chapter: state.chapter }, (news) => {
    if (news.error) failure = news;
    if (news.choices) showChoices(news);
    if (news.count) {
      showWarnings(view, news.warnings);
      while (spreads.children.length > news.count) spreads.lastChild.remove();
    }
    if (news.picture) {
      const page = spreads.children[news.page] ?? spreads.appendChild(element("img"));
      const [width, height] = news.size;
      const alt = `${chooser.selectedOptions[0].text}, page ${news.page + 1}`;
      Object.assign(page, { src: news.picture, width, height, alt, className: "" });
    }
    if (news.choices || news.done) {
      view.querySelector(".mistake").textContent = failure.error ?? "";
      showRefusal(failure.refused ?? [], failure.error);
    }
  });
}

function showChoices({ choices, chosen }) {
  if (listed !== (listed = JSON.stringify(choices))) {
    chooser.replaceChildren(...choices.map(({ slug, title }) => element("option", { value: slug }, title)));
  }
  chooser.value = chosen;
  const isSheet = choices.find(({ slug }) => slug === chosen).is_sheet;
  spreads.classList.toggle("loose", isSheet);
  one(".chooser .note").hidden = isSheet;
}

chooser.onchange = () => {
  keep({ chapter: chooser.value });
  showPages();
};
