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
      let waiting;
      const remember = (values) => {
        // Safari throws if the address changes too often, as it would under a held key.
        clearTimeout(waiting);
        waiting = setTimeout(() => {
          const address = new URL(location.href);
          for (const [key, value] of Object.entries(values)) {
            address.searchParams.set(key + settings.suffix, value);
          }
          address.hash = root.id;
          history.replaceState(history.state, "", address);
        }, 100);
      };
      root.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
      start(root, settings, recall, remember);
    }
  },
};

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
