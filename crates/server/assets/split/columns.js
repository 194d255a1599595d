// The column picker: what each column of a table was read as, and a way to say otherwise.

import { byId, element, fillList } from "./dom.js";
import { say } from "./strings.js";

const FIELDS = [
  "name", "last_name", "rating", "tier", "division", "points", "ranking_from_1", "roles", "more_roles", "refused_roles",
  "party", "apart", "avoid", "team", "pinned_role", "reserve", "playing", "time",
];

/** `onPick` gets a column's heading, its field or null, and a selector for its box. */
export function showColumns(columns, doubts, onPick) {
  byId("picker").hidden = columns.length === 0;
  byId("picker").open ||= doubts.length > 0;
  byId("accept").hidden = doubts.length === 0;
  fillList("doubts", doubts, "notice bad");
  byId("picks").replaceChildren(...columns.map((column, place) => pick(column, `column-${place}`, onPick)));
}

function pick({ heading, field, role, samples }, id, onPick) {
  const inRole = role ? [[`rating_${role}`, say("ratingIn", role)], [`likes_${role}`, say("likingFor", role)]] : [];
  const choices = [["", say("notRead")], ...inRole, ...FIELDS.map((name) => [name, say(`column_${name}`)])];
  const options = choices.map(([value, text]) => element("option", { value, selected: value === (field ?? "") }, text));
  const box = element("select", { id, ariaLabel: heading, className: field ? "" : "unread" }, ...options);
  box.onchange = () => onPick(heading, box.value || null, `#${id}`);
  const label = element("label", { htmlFor: id }, element("b", {}, heading), element("span", { className: "muted" }, samples.join(", ")));
  return element("li", {}, label, box);
}
