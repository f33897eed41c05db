// The matchup picker. Every figure was solved and rounded when the book was built.
"use strict";

dicepress.tools("matchups", (root, settings, recall, remember) => {
  const { first, second } = root.querySelector("form").elements;
  const name = (index) => settings.sides[index].name;

  function show() {
    const [a, b] = [Number(first.value), Number(second.value)];
    for (const list of [first, second]) {
      for (const card of list.parentElement.querySelectorAll("[data-side]")) {
        card.hidden = card.dataset.side !== list.value;
      }
    }
    for (const outcome of root.querySelectorAll(".outcome")) {
      const firstOpens = outcome.dataset.opener === "first";
      const [opener, other] = firstOpens ? [a, b] : [b, a];
      const solved = settings.exchanges.find((each) => each.opener === opener && each.other === other);
      outcome.hidden = !solved;
      if (!solved) continue;
      const [wins, loses] = firstOpens ? [solved.win, solved.lose] : [solved.lose, solved.win];
      dicepress.show(outcome, {
        ...solved, opener: name(opener), other: name(other),
        "first-name": name(a), "second-name": name(b), first: wins, second: loses,
      });
      outcome.querySelector("dl").hidden = !settings.details.some((key) => solved[key]);
      const bar = outcome.querySelector(".split span");
      bar.parentElement.hidden = solved.share === null;
      const share = settings.one_sided ? 100 * solved.share : wins.match(/\d+/)[0];
      bar.style.width = `${share}%`;
    }
  }

  if (second.value === first.value && second.length > 1) second.selectedIndex = 1;
  for (const list of [first, second]) {
    const asked = [...list.options].find((option) => name(option.value) === recall(list.name));
    if (asked) list.value = asked.value;
    list.addEventListener("change", () => {
      show();
      remember({ first: name(first.value), second: name(second.value) });
    });
  }
  show();
});
