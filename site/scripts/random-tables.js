// A button above each random table, which rolls on it and marks the row.
"use strict";

for (const table of document.querySelectorAll("table[data-roll]")) {
  const odds = table.dataset.odds.split(" ").map(Number);
  const rows = [...table.tBodies[0].rows];
  const bar = Object.assign(document.createElement("p"), { className: "roll-bar" });
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    textContent: table.dataset.roll,
  });
  const result = document.createElement("output");
  bar.append(button, result);
  (table.closest(".scroll") ?? table).before(bar);

  button.addEventListener("click", () => {
    let left = Math.random();
    const rolled = rows.find((_, index) => (left -= odds[index]) < 0) ?? rows.at(-1);
    for (const row of rows) row.classList.toggle("rolled", row === rolled);
    const [range, first] = [...rolled.cells].map((cell) => cell.textContent.trim());
    result.textContent = `${range}: ${first}`;
    // The same row twice running would otherwise look like no roll at all.
    result.animate({ opacity: [0, 1] }, 250);
  });
}
