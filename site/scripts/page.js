// What every page and both tools share.
"use strict";

window.dicepress = {
  // Fill each element marked data-show="NAME" with its text.
  show(root, texts) {
    for (const [name, text] of Object.entries(texts)) {
      for (const element of root.querySelectorAll(`[data-show="${name}"]`)) {
        element.textContent = text;
      }
    }
  },

  // Start each tool of one kind. It is given its settings, and ways to read and write the address.
  tools(name, start) {
    for (const root of document.querySelectorAll(`[data-widget="${name}"]`)) {
      const settings = JSON.parse(root.dataset.settings);
      const recall = (key) => new URLSearchParams(location.search).get(key + settings.suffix);
      let waiting = null;
      let unwritten = null;
      const write = () => {
        if (!unwritten) return;
        const address = new URL(location.href);
        for (const [key, value] of Object.entries(unwritten)) {
          address.searchParams.set(key + settings.suffix, value);
        }
        address.hash = root.id;
        unwritten = null;
        history.replaceState(history.state, "", address);
      };
      const remember = (values) => {
        unwritten = values;
        // Safari throws if the address changes too often, as it would under a held key.
        if (waiting === null) write();
        clearTimeout(waiting);
        waiting = setTimeout(() => { waiting = null; write(); }, 100);
      };
      // A late write belongs to the entry in the history that the reader is leaving.
      addEventListener("click", (event) => event.target.closest?.("a") && write(), true);
      addEventListener("popstate", () => { unwritten = null; });
      root.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
      start(root, settings, recall, remember);
    }
  },
};

// Back and reload open again what was open, or the reader's place would have moved.
{
  const folds = [...document.querySelectorAll(".md-content details")];
  const note = () => history.replaceState({ ...history.state, open: folds.map((fold) => fold.open) }, "");
  const open = history.state?.open;
  if (open?.length === folds.length) folds.forEach((fold, at) => { fold.open = open[at]; });
  for (const fold of folds) fold.querySelector("summary")?.addEventListener("click", () => setTimeout(note));
  if (folds.length) addEventListener("hashchange", note);
}

// Back within a page may go to the anchor in the address, which the reader had long since left.
{
  let waiting;
  const note = () => history.replaceState({ ...history.state, place: scrollY }, "");
  addEventListener("scroll", () => { clearTimeout(waiting); waiting = setTimeout(note, 300); }, { passive: true });
  addEventListener("click", (event) => event.target.closest?.("a") && note());
  addEventListener("popstate", ({ state }) => {
    clearTimeout(waiting);
    if (state?.place !== undefined) setTimeout(() => requestAnimationFrame(() => scrollTo(0, state.place)));
  });
}

// A table that scrolls sideways fades at the edge that has more, and a keyboard can reach it.
for (const frame of document.querySelectorAll(".scroll")) {
  const mark = () => {
    const hidden = frame.scrollWidth - frame.clientWidth;
    frame.toggleAttribute("data-more", hidden - Math.abs(frame.scrollLeft) > 2);
    if (hidden > 0) frame.tabIndex = 0;
    else frame.removeAttribute("tabindex");
  };
  const watcher = new ResizeObserver(mark);
  for (const each of [frame, ...frame.children]) watcher.observe(each);
  frame.addEventListener("scroll", mark, { passive: true });
}
