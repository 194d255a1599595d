// The column picker: what each column of a table was read as, and a way to say otherwise.

import { byId, element, fillList } from "./dom.js";
import { say } from "./language.js";

const fieldLabels = () => ({
  name: say("column-name"),
  last_name: say("column-last-name"),
  rating: say("column-rating"),
  tier: say("column-tier"),
  division: say("column-division"),
  points: say("column-points"),
  ranking_from_1: say("column-ranking-from-1"),
  roles: say("column-roles"),
  more_roles: say("column-more-roles"),
  refused_roles: say("column-refused-roles"),
  party: say("column-party"),
  apart: say("column-apart"),
  avoid: say("column-avoid"),
  team: say("column-team"),
  pinned_role: say("column-pinned-role"),
  reserve: say("column-reserve"),
  playing: say("column-playing"),
  time: say("column-time"),
});

/** `onPick` gets a column's heading, its field or null, and a selector for its box. */
export function showColumns(columns, doubts, onPick) {
  byId("picker").hidden = columns.length === 0;
  byId("picker").open ||= doubts.length > 0;
  byId("accept").hidden = doubts.length === 0;
  fillList("doubts", doubts, "notice bad");
  byId("picks").replaceChildren(...columns.map((column, place) => pick(column, `column-${place}`, onPick)));
}

function pick({ heading, field, role, samples }, id, onPick) {
  const inRole = role ? [[`rating_${role}`, say("rating-in", { role })], [`likes_${role}`, say("liking-for", { role })]] : [];
  const choices = [["", say("not-read")], ...inRole, ...Object.entries(fieldLabels())];
  const options = choices.map(([value, text]) => element("option", { value, selected: value === (field ?? "") }, text));
  const box = element("select", { id, ariaLabel: heading, className: field ? "" : "unread" }, ...options);
  box.onchange = () => onPick(heading, box.value || null, `#${id}`);
  const label = element("label", { htmlFor: id }, element("b", {}, heading), element("span", { className: "muted" }, samples.join(", ")));
  return element("li", {}, label, box);
}
