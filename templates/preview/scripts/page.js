// Making and replacing the page's elements.

export const one = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function button(text, ariaLabel, onclick, className = "") {
  return element("button", { type: "button", ariaLabel, onclick, className }, text);
}

const sources = new WeakMap();

// Pieces that are as they were stay in place, and so stay open and keep the focus.
export function showPieces(holder, pieces) {
  const kept = new Map([...holder.children].map((each) => [sources.get(each), each]));
  const wanted = pieces.map((html) => kept.get(html) ?? parsed(html));
  for (const each of [...holder.children]) if (!wanted.includes(each)) each.remove();
  wanted.forEach((each, at) => holder.children[at] === each || holder.insertBefore(each, holder.children[at] ?? null));
  holder.classList.remove("stale");
}

function parsed(html) {
  const piece = element("template", { innerHTML: html }).content.firstElementChild;
  // A table that scrolls must do so by keyboard too.
  for (const each of piece.querySelectorAll(".scroll")) each.tabIndex = 0;
  sources.set(piece, html);
  return piece;
}

export function showWarnings(view, warnings) {
  view.querySelector(".warnings").replaceChildren(...warnings.map((each) => element("li", {}, each)));
}
