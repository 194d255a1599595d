// The table of players that were read, in which each can be corrected.

import { button, byId, element, pairs, pieces } from "./dom.js";
import { say } from "./strings.js";

// How each field of an entry is shown in a box, and read back from it.
const TEXT = { show: (value) => value ?? "", read: (text) => text.trim() || undefined };
const LIST = { show: (list = []) => list.join(", "), read: (text) => pieces(text) };
const FIELDS = {
  name: { ...TEXT, read: (text) => text },
  rating: TEXT,
  roles: { show: (roles = []) => roles.join("/"), read: (text) => pieces(text, /[,|/]/) },
  role_ratings: {
    show: (ratings = {}) => Object.entries(ratings).map((pair) => pair.join("=")).join(", "),
    read: (text) => Object.fromEntries(pairs(text)),
  },
  party: TEXT,
  apart: LIST,
  avoid: LIST,
  team: { ...TEXT, read: (text) => (text === "" ? undefined : Number(text)) },
  role: TEXT,
  grade: TEXT,
};
const RULES = ["party", "apart", "avoid", "team", "role", "grade", "role_ratings"];

/** The entries whose rules are open for editing. */
const opened = new WeakSet();

/** Shows the entries, which it edits in place. `faults` maps an entry to what is wrong with it. */
export function showEntries(entries, faults, onRemove) {
  byId("head-count").textContent = say("headCount", entries.length);
  byId("entries").replaceChildren(...entries.map((entry) => row(entry, faults.get(entry), onRemove)));
}

function row(entry, fault, onRemove) {
  const details = element("div", { className: "details" });
  const toggle = element("button", { type: "button", ariaLabel: say("rulesOf", entry.name) }, "⋯");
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
    fault !== undefined && element("p", { className: "bad" }, fault),
    details,
  );
}

function rulesInShort(entry) {
  const given = RULES.filter((key) => shownField(entry, key) !== "").map((key) => `${say(key)}: ${shownField(entry, key)}`);
  return [...given, ...(entry.reserve ? [say("reserve")] : [])].join(" · ");
}

function rules(entry, onRemove) {
  const field = (key) => {
    const properties = key === "team" ? { type: "number", min: 1 } : { placeholder: say(`${key}Hint`) };
    return element("label", { className: `field ${key}-field` }, say(key), box(entry, key, properties));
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
  const input = element("input", { name: key, value, ariaLabel: say(key), spellcheck: false, ...properties });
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
    return element("li", { className: "problem notice bad" }, say("badLine", problem.line, problem.message), row);
  };
  byId("problems").replaceChildren(...problems.map(item));
}
