// Where a browser blocks storage, merely naming it throws, which would stop the theme's script
// and the search with it. There the page's entry in the history stands in, which outlasts a reload.
"use strict";

try {
  localStorage.getItem("");
} catch {
  const items = { ...history.state?.stored };
  const write = () => history.replaceState({ ...history.state, stored: items }, "");
  const value = {
    isStandIn: true,
    getItem: (key) => items[key] ?? null,
    setItem(key, text) { items[key] = String(text); write(); },
    removeItem(key) { delete items[key]; write(); },
  };
  for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { value });
  addEventListener("popstate", write);
}
