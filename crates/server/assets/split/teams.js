// The teams and their figures.

import { button, byId, element, fillList } from "./dom.js";
import { say } from "./strings.js";

const figure = (points) => String(Math.round(points * 100) / 100);
const percent = (chance) => `${(chance * 100).toFixed(1)}%`;

/** Shows a split. `onSwap` gets the two names that were tapped. */
export function showSplit({ answer, round, gapBeforeSwap }, onSwap) {
  const seat = seatMaker(answer.role_labels, onSwap);
  byId("round").textContent = say("round", round);
  byId("teams").replaceChildren(...answer.teams.map((team, place) => teamColumn(team, place + 1, seat)));
  byId("bench").replaceChildren(say("bench"), ...answer.bench.map((name) => seat({ name })));
  byId("bench").hidden = answer.bench.length === 0;
  byId("figures").replaceChildren(...figures(answer, gapBeforeSwap));
  fillList("cautions", answer.cautions, "notice warn");
  fillList("notes", answer.notes.map((note) => `· ${note}`));
  byId("chat-title").textContent = say(answer.later_rounds ? "plan" : "chatText");
  byId("chat-text").value = answer.text;
  byId("chat").open ||= answer.later_rounds !== undefined;
}

function teamColumn(team, number, seat) {
  const chance = element("span", { title: say("winChance") }, percent(team.win_chance));
  return element(
    "div",
    { className: "team" },
    element("h3", {}, say("teamNumber", number), chance),
    element("p", { className: "muted" }, say("mean", figure(team.mean))),
    ...team.players.map(seat),
  );
}

function seatMaker(roleLabels, onSwap) {
  let picked = null;
  const tap = (node, name) => {
    const first = picked;
    picked = first === null ? { node, name } : null;
    (first?.node ?? node).ariaPressed = String(first === null);
    if (first !== null && first.name !== name) onSwap(first.name, name);
  };
  return ({ name, role, rating, off_role, unranked }) => {
    const remarks = [role && roleLabels[role], off_role && say("offRole"), unranked && say("unranked")];
    const node = element(
      "button",
      { type: "button", className: "seat", ariaPressed: "false", onclick: () => tap(node, name) },
      element("bdi", { className: "name" }, name),
      element("span", { className: "muted" }, remarks.filter(Boolean).join(" · ")),
      rating !== undefined && element("span", { className: "muted number" }, figure(rating >= 100 ? Math.round(rating) : rating)),
    );
    return node;
  };
}

function figures(answer, gapBeforeSwap) {
  let verdict = answer.optimal ? say("proven") : say("bound", figure(answer.cost - answer.bound));
  if (gapBeforeSwap !== undefined) verdict = say("was", figure(gapBeforeSwap));
  const lanes = answer.lane_gaps.map((lane) => `${answer.role_labels[lane.role]}\u00a0${figure(lane.gap)}`);
  const snake = say("snakeFigures", figure(answer.snake_draft.gap), percent(answer.snake_draft.win_chance));
  const line = (key, ...content) => [element("dt", {}, say(key)), element("dd", { id: key }, ...content)];
  return [
    ...line("gap", element("strong", {}, figure(answer.gap)), " ", element("span", { className: answer.optimal ? "good" : "muted" }, verdict)),
    ...(lanes.length > 0 ? line("laneGaps", lanes.join(", ")) : []),
    ...line("snake", snake),
  ];
}

/** Offers a button for each team, or shows what the recorded result did. */
export function showRecord({ answer, changes }, group, onWin) {
  byId("record-hint").textContent = say(changes ? "recorded" : "recordHint", group);
  byId("winners").hidden = changes !== undefined;
  byId("winners").replaceChildren(...answer.teams.map((_, place) => button(say("won", place + 1), () => onWin(place))));
  const item = ({ id, rating: { before, after } }) => {
    const tone = after >= before ? "good" : "bad";
    const move = element("span", { className: `number ${tone}` }, `${Math.round(before)} → ${Math.round(after)}`);
    return element("li", {}, element("bdi", {}, id), move);
  };
  byId("changes").replaceChildren(...(changes ?? []).map(item));
}
