// The workbench: the rules on one side, and on the other what follows from turning them.

import { keep, state } from "./address.js";
import { showAnswer } from "./box.js";
import { showMoved } from "./moved.js";
import { one } from "./page.js";
import { showPages } from "./pages.js";
import { showRules, showTrial } from "./rules.js";
import { cancel, request, watch } from "./server.js";

// Of rules.toml: as it is now, and as it was when the trial began.
const stamps = { now: "", trial: "" };
let isJustSaved = false;
const turnedCount = () => Object.keys(state.changes).length;

function showView() {
  const view = state.view || "moved";
  for (const tab of document.querySelectorAll("[data-view]")) {
    tab.ariaPressed = tab.dataset.view === view;
    one(`#${tab.dataset.view}`).hidden = tab.dataset.view !== view;
  }
  cancel(state.view ? "trial" : "pages");
  if (state.view) showPages();
  else showMoved();
}

function showSaving() {
  const count = turnedCount();
  if (!count || !stamps.trial) stamps.trial = stamps.now;
  one("#outdated").hidden = stamps.trial === stamps.now;
  const words = isJustSaved ? "Saved to rules.toml" : "Same as rules.toml";
  one("#tally").textContent = count ? `${count} ${count > 1 ? "rules" : "rule"} on trial` : words;
  // A button that is disabled outright would drop the keyboard's place.
  for (const each of ["#save", "#reset"]) one(each).ariaDisabled = !count;
}

function turned() {
  isJustSaved = false;
  one("#not-saved").textContent = "";
  showSaving();
  showAnswer();
  showView();
}

function load() {
  request("rules", {}, (news) => {
    if (news.error || news.tables) {
      one("#broken").textContent = news.error ?? "";
      for (const each of ["#asked", "#moved", "#pages"]) one(each).classList.toggle("stale", !news.tables);
    }
    if (!news.tables) return;
    one("#title").textContent = news.title;
    document.title = `Workbench: ${news.title}`;
    stamps.now = news.stamp;
    showRules(news.tables, turned);
    showSaving();
    showAnswer();
    showView();
  });
}

function save() {
  // What is still being typed counts.
  document.activeElement.dispatchEvent(new Event("change"));
  if (!turnedCount()) return;
  const { changes } = state;
  request("save", { changes, stamp: stamps.trial }, (news) => {
    if (news.error) one("#not-saved").textContent = news.error;
    if (!news.saved) return;
    const later = Object.entries(state.changes).filter(([name, value]) => changes[name] !== value);
    keep({ changes: Object.fromEntries(later) });
    stamps.trial = "";
    isJustSaved = true;
    load();
  });
}

// The site's look.css has the book's inks, which a save may change.
function reloadLook() {
  const old = one("link[href^='/styles/look.css']");
  old.after(Object.assign(old.cloneNode(), { href: `/styles/look.css?${Date.now()}`, onload: () => old.remove() }));
}

one("#save").onclick = save;
one("#reset").onclick = () => {
  keep({ changes: {} });
  showTrial();
  turned();
};
one("#carry-on").onclick = () => {
  stamps.trial = stamps.now;
  one("#not-saved").textContent = "";
  showSaving();
  one("#save").focus();
};
for (const tab of document.querySelectorAll("[data-view]")) {
  tab.onclick = () => {
    keep({ view: tab.dataset.view === "pages" ? "pages" : "" });
    showView();
  };
}
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => (document.documentElement.dataset.mdColorScheme = dark.matches ? "slate" : "default");
dark.onchange();

watch(load, reloadLook);
