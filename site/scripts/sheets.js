// Keeps what a player enters on a page, in their own browser. Its layout is templates/site/entries.html.
"use strict";

for (const bar of document.querySelectorAll("[data-entries]")) {
  // A host may serve one page with and without its ending.
  const key = `dicepress ${bar.dataset.entries} ${location.pathname.replace(/\.html$/, "")}`;
  const isTick = (field) => field.type === "checkbox" || field.type === "radio";
  const read = (field) => {
    if (field.options) return [...field.selectedOptions].map((option) => option.value);
    return isTick(field) ? field.checked : field.value;
  };
  const write = (field, value) => {
    if (field.options) for (const option of field.options) option.selected = [value].flat().includes(option.value);
    else field[isTick(field) ? "checked" : "value"] = value;
  };

  // A field is known by its label, so that entries stay put when the designer adds another.
  const fields = new Map();
  for (const field of document.querySelectorAll(".prose :is(input, textarea, select)")) {
    if (field.disabled || field.readOnly || field.type === "password" || field.closest("[data-widget]")) continue;
    const label = field.getAttribute("aria-label") || field.id || field.name
      || field.labels?.[0]?.textContent || field.placeholder || "";
    const panel = field.closest(".panel")?.querySelector(".panel-title")?.textContent ?? "";
    const name = [field.type, panel, label].join("|");
    let number = 1;
    while (fields.has(`${name}|${number}`)) number++;
    // Firefox would put back entries of its own, by position.
    field.setAttribute("autocomplete", "off");
    const fresh = field.cloneNode(true);
    document.createElement("form").appendChild(fresh).form.reset();
    fields.set(`${name}|${number}`, { field, blank: read(fresh) });
  }
  const isBlank = ({ field, blank }) => String(read(field)) === String(blank);

  let cleared = null;
  let failed = false;

  function stored() {
    try {
      return { ...JSON.parse(localStorage.getItem(key)) };
    } catch {
      return {};
    }
  }

  function store(entries) {
    try {
      if (Object.keys(entries).length) localStorage.setItem(key, JSON.stringify(entries));
      else localStorage.removeItem(key);
      failed = false;
    } catch {
      failed = true;
    }
  }

  function showBar() {
    const state = cleared ? "cleared" : failed || localStorage.isStandIn ? "unkept" : "kept";
    for (const note of bar.querySelectorAll("[data-when]")) note.hidden = note.dataset.when !== state;
    const button = bar.querySelector("button");
    button.textContent = cleared ? button.dataset.undo : button.dataset.clear;
    button.disabled = !cleared && [...fields.values()].every(isBlank);
    bar.hidden = !fields.size;
  }

  function show(entries) {
    for (const [name, { field, blank }] of fields) write(field, entries[name] ?? blank);
    showBar();
  }

  // Entries for fields that the sheet no longer has are left as they are.
  function entered() {
    const entries = stored();
    for (const [name, each] of fields) {
      if (isBlank(each)) delete entries[name];
      else entries[name] = read(each.field);
    }
    return entries;
  }

  for (const { field } of fields.values()) {
    field.addEventListener("input", () => {
      cleared = null;
      store(entered());
      showBar();
    });
  }
  bar.querySelector("button").addEventListener("click", () => {
    const entries = cleared ?? {};
    cleared = cleared ? null : entered();
    store(entries);
    show(entries);
  });
  // The same sheet may be open in another tab.
  addEventListener("storage", (event) => event.key === key && ((cleared = null), show(stored())));
  addEventListener("pageshow", (event) => event.persisted && !failed && show(stored()));
  show(stored());
}
