// The matchup picker. Every figure was solved and rounded when the book was built.
"use strict";

dicepress.tools("matchups", (root, settings, recall, remember) => {
  const { first, second } = root.querySelector("form").elements;
  const notice = root.querySelector("[data-unread]");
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

  function showAddress() {
    let understood = true;
    for (const [at, list] of [first, second].entries()) {
      const asked = [...list.options].find((option) => name(option.value) === recall(list.name));
      list.value = asked?.value ?? usual[at];
      understood &&= Boolean(asked) || recall(list.name) === null;
    }
    notice?.toggleAttribute("hidden", understood);
    show();
  }

  if (second.value === first.value && second.length > 1) second.selectedIndex = 1;
  const usual = [first.value, second.value];
  for (const list of [first, second]) {
    list.addEventListener("change", () => {
      notice?.toggleAttribute("hidden", true);
      show();
      remember({ first: name(first.value), second: name(second.value) });
    });
  }
  showAddress();
  addEventListener("popstate", showAddress);
});
