// The table of players that were read, in which each can be corrected.

import { button, byId, element, pairs, pieces, withQuotes } from "./dom.js";
import { say } from "./language.js";

// How each field of an entry is shown in a box, and read back from it.
const TEXT = { show: (value) => value ?? "", read: (text) => text.trim() || undefined };
const LIST = { show: (list = []) => list.join(", "), read: (text) => pieces(text) };
const FIELDS = {
  name: { ...TEXT, read: (text) => text, label: () => say("name") },
  rating: { ...TEXT, label: () => say("rating") },
  roles: { show: (roles = []) => roles.join("/"), read: (text) => pieces(text, /[,|/]/), label: () => say("roles") },
  role_ratings: {
    show: (ratings = {}) => Object.entries(ratings).map((pair) => pair.join("=")).join(", "),
    read: (text) => Object.fromEntries(pairs(text)),
    label: () => say("role-ratings"),
    hint: () => say("role-ratings-hint"),
  },
  party: { ...TEXT, label: () => say("party"), hint: () => say("party-hint") },
  apart: { ...LIST, label: () => say("apart"), hint: () => say("apart-hint") },
  avoid: { ...LIST, label: () => say("avoid"), hint: () => say("avoid-hint") },
  team: { ...TEXT, read: (text) => (text === "" ? undefined : Number(text)), label: () => say("team") },
  role: { ...TEXT, label: () => say("role"), hint: () => say("role-hint") },
  grade: { ...TEXT, label: () => say("grade"), hint: () => say("grade-hint") },
};
const RULES = ["party", "apart", "avoid", "team", "role", "grade", "role_ratings"];

/** The entries whose rules are open for editing. */
const opened = new WeakSet();

/** Shows the entries, which it edits in place. `faults` maps an entry to what is wrong with it. */
export function showEntries(entries, faults, onRemove) {
  byId("head-count").textContent = say("head-count", { count: entries.length });
  byId("entries").replaceChildren(...entries.map((entry) => row(entry, faults.get(entry), onRemove)));
}

function row(entry, fault, onRemove) {
  const details = element("div", { className: "details" });
  const toggle = element("button", { type: "button", ariaLabel: say("rules-of", { name: entry.name }) }, "⋯");
  const showDetails = () => {
    toggle.ariaExpanded = String(opened.has(entry));
    details.replaceChildren(opened.has(entry) ? rules(entry, onRemove) : rulesInShort(entry));
  };
  toggle.onclick = () => {
    if (!opened.delete(entry)) opened.add(entry);
    showDetails();
  };
  showDetails();
  return element(
    "li",
    { className: "entry" },
    box(entry, "name", { ariaInvalid: String(fault !== undefined) }),
    box(entry, "rating", { placeholder: shownField(entry, "role_ratings") ? "↓" : say("unranked") }),
    box(entry, "roles", { placeholder: say("any") }),
    toggle,
    fault !== undefined && element("p", { className: "bad" }, withQuotes(fault)),
    details,
  );
}

function rulesInShort(entry) {
  const given = RULES.filter((key) => shownField(entry, key) !== "").map((key) => `${FIELDS[key].label()}: ${shownField(entry, key)}`);
  return [...given, ...(entry.reserve ? [say("reserve")] : [])].join(" · ");
}

function rules(entry, onRemove) {
  const field = (key) => {
    const properties = key === "team" ? { type: "number", min: 1 } : { placeholder: FIELDS[key].hint() };
    return element("label", { className: `field ${key}-field` }, FIELDS[key].label(), box(entry, key, properties));
  };
  const reserve = element("input", { type: "checkbox", checked: entry.reserve === true });
  reserve.oninput = () => (entry.reserve = reserve.checked);
  const reserveLabel = element("label", { className: "switch" }, reserve, say("reserve"));
  return element("div", { className: "fields wide" }, ...RULES.map(field), reserveLabel, button(say("remove"), () => onRemove(entry)));
}

function shownField(entry, key) {
  return FIELDS[key].show(entry[key]);
}

function box(entry, key, properties) {
  const value = shownField(entry, key);
  const input = element("input", { name: key, value, ariaLabel: FIELDS[key].label(), spellcheck: false, ...properties });
  input.oninput = () => (entry[key] = FIELDS[key].read(input.value));
  return input;
}

/** Shows each line that could not be read, to be corrected or left out. */
export function showProblems(problems, onRetry, onDismiss) {
  const item = (problem) => {
    const text = element("input", { value: problem.text, ariaLabel: problem.message });
    text.oninput = () => (problem.text = text.value);
    const choices = [button(say("retry"), () => onRetry(problem)), button(say("dismiss"), () => onDismiss(problem))];
    const row = element("div", { className: "row" }, text, ...choices);
    return element("li", { className: "problem notice bad" }, say("bad-line", { line: problem.line, cause: withQuotes(problem.message) }), row);
  };
  byId("problems").replaceChildren(...problems.map(item));
}
