// The question box: an answer, its sweep over a rule, and the lines to paste into a chapter.

import { keep, state } from "./address.js";
import { steppedDice, steppedNumber } from "./controls.js";
import { button, element, one, showPieces } from "./page.js";
import { rows } from "./rules.js";
import { cancel, request } from "./server.js";

const [question, values] = ["#question", "#values"].map(one);
let number = "";

export function showAnswer() {
  one("#asked").hidden = !state.ask;
  cancel("sweep");
  if (!state.ask) return cancel("ask");
  for (const each of ["#answer", "#sweep"]) one(each).classList.add("stale");
  request("ask", { changes: state.changes, question: state.ask }, (news) => {
    showResult(one("#answer"), news);
    if (news.line || news.error) {
      number = news.number ?? "";
      showSweeps(news.reads ?? []);
      showSweep();
    }
  });
}

function showResult(holder, { html, line, error }) {
  if (!html && !error) return;
  holder.classList.remove("stale");
  if (error) return holder.replaceChildren(element("p", { className: "mistake" }, error));
  if (line) holder.replaceChildren(element("div"), lineToCopy(line));
  showPieces(holder.firstChild, [html]);
}

function lineToCopy(line) {
  const code = element("code", {}, line);
  const copy = button("Copy for a chapter", null, async () => {
    getSelection().selectAllChildren(code);
    const said = navigator.clipboard.writeText(line).then(() => "Copied", () => "Press Ctrl+C");
    copy.textContent = await said;
  });
  return element("p", { className: "line" }, code, copy);
}

// Some values round the one on trial, in the rule's own way of writing them.
function valuesFor({ rule, own }) {
  const now = own.read().replace(/^"|"$/g, "");
  const round = (steps, stepped) => [...new Set(steps.map(stepped).filter(Boolean))].join(", ");
  if (rule.kind === "switch") return "false, true";
  if (rule.kind === "choice") return rule.choices.map((each) => each.text).join(", ");
  if (rule.kind === "dice") return round([-1, 0, 1], (by) => (by ? steppedDice(now, by) : now));
  if (rule.kind !== "number") return "";
  const near = round([-3, -2, -1, 0, 1, 2, 3], (by) => steppedNumber(rule, now, now.endsWith("%") ? 5 * by : by));
  // A count of things cannot fall below nothing, but a bonus can.
  return /^\d/.test(now) ? near.replace(/-[^ ]+ /g, "") : near;
}

function showSweeps(reads) {
  const offered = reads.map((name) => rows.get(name)).filter((row) => row && valuesFor(row));
  const chips = offered.map((row) => {
    const chip = button(row.rule.label, `Sweep over ${row.rule.label}`, () => {
      const isOn = state.sweep === row.rule.name;
      keep({ sweep: isOn ? "" : row.rule.name, values: isOn ? "" : valuesFor(row) });
      showSweep();
    });
    chip.title = chip.dataset.rule = row.rule.name;
    return chip;
  });
  one("#sweeps").replaceChildren(...(chips.length ? [element("span", {}, "Sweep over"), ...chips] : []));
}

function showSweep() {
  const chips = [...one("#sweeps").querySelectorAll("button")];
  for (const chip of chips) chip.ariaPressed = chip.dataset.rule === state.sweep;
  one("#swept").hidden = !chips.some((chip) => chip.dataset.rule === state.sweep);
  if (one("#swept").hidden) return cancel("sweep");
  one("#sweeping label").textContent = `${state.sweep} =`;
  values.value = state.values;
  one("#sweep").classList.add("stale");
  const asked = { changes: state.changes, question: number, rule: state.sweep, values: state.values };
  request("sweep", asked, (news) => showResult(one("#sweep"), news));
}

function ask(text) {
  question.value = text;
  fit();
  keep({ ask: text.trim() });
  if (!state.ask) keep({ sweep: "", values: "" });
  showAnswer();
}

const fit = () => (question.rows = Math.min(question.value.split("\n").length, 12));

question.value = state.ask;
fit();
question.oninput = fit;
question.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  ask(question.value);
};
one("#asking").onsubmit = (event) => {
  event.preventDefault();
  ask(question.value);
};
one("#close").onclick = () => {
  ask("");
  question.focus();
};
one("#sweeping").onsubmit = (event) => {
  event.preventDefault();
  keep({ values: values.value });
  showSweep();
};
