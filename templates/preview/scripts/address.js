// The trial, the question and the view. All are kept in the page's address.

const RULE = "rules.";
const given = new URLSearchParams(location.search);

export const state = {
  changes: Object.fromEntries(
    [...given].filter(([key]) => key.startsWith(RULE)).map(([key, value]) => [key.slice(RULE.length), value]),
  ),
  ask: given.get("ask") ?? "",
  sweep: given.get("sweep") ?? "",
  values: given.get("values") ?? "",
  view: given.get("view") === "pages" ? "pages" : "",
  chapter: given.get("chapter") ?? "",
};

export function keep(news) {
  const { changes, ...others } = Object.assign(state, news);
  const rules = Object.entries(changes).map(([name, value]) => [RULE + name, value]);
  const query = String(new URLSearchParams([...rules, ...Object.entries(others).filter(([, value]) => value)]));
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
}
