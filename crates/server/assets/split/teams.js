// The teams and their figures.

import { button, byId, element, fillList } from "./dom.js";
import { say } from "./language.js";

// A rating in points needs no decimals. A mark out of 10 or 100 does.
const LOWEST_WHOLE_RATING = 100;

export const figure = (points) => String(Math.round(points * 100) / 100);
export const ratingFigure = (rating) => figure(rating >= LOWEST_WHOLE_RATING ? Math.round(rating) : rating);
export const percent = (chance) => `${(chance * 100).toFixed(1)}%`;

export function cautions({ answer, unreadLines }) {
  return [...(unreadLines > 0 ? [say("unread", { count: unreadLines })] : []), ...answer.cautions];
}

/** A button for each split on offer, if there is more than one. */
export function showTabs(titles, chosen, onChoose) {
  const tab = (title, place) => Object.assign(button(title, () => onChoose(place)), { ariaPressed: String(place === chosen) });
  byId("tabs").replaceChildren(...(titles.length > 1 ? titles.map(tab) : []));
}

/** Shows a split. `onSwap` gets the two names that were tapped, and a selector for the second's seat. */
export function showSplit(split, onSwap) {
  const { answer, gapBeforeSwap, record } = split;
  const seat = seatMaker(answer.role_labels, record === undefined, onSwap);
  byId("teams").replaceChildren(...answer.teams.map((team, place) => teamColumn(team, place + 1, seat)));
  byId("teams").style.setProperty("--seats", Math.max(...answer.teams.map((team) => team.players.length)));
  byId("bench").replaceChildren(say("bench"), ...answer.bench.map((name) => seat({ name })));
  byId("bench").hidden = answer.bench.length === 0;
  byId("odds").hidden = answer.teams.length !== 2;
  byId("odds").style.setProperty("--chance", percent(answer.teams[0].win_chance));
  byId("figures").replaceChildren(...figures(answer, gapBeforeSwap));
  fillList("cautions", cautions(split), "notice warn");
  fillList("notes", answer.notes);
}

function teamColumn(team, number, seat) {
  const chance = element("span", {}, say("win-chance", { chance: percent(team.win_chance) }));
  return element(
    "div",
    { className: "team" },
    element("h3", {}, say("team-number", { number })),
    element("p", { className: "muted" }, chance, element("span", {}, say("mean", { mean: figure(team.mean) }))),
    ...team.players.map(seat),
  );
}

function seatMaker(roleLabels, maySwap, onSwap) {
  let picked = null;
  let count = 0;
  const tap = (node, name) => {
    const first = picked;
    picked = first === null ? { node, name } : null;
    (first?.node ?? node).ariaPressed = String(first === null);
    if (first !== null && first.name !== name) onSwap(first.name, name, `#${node.id}`);
  };
  return ({ name, role, rating, off_role, unranked }) => {
    const remarks = [role && roleLabels[role], off_role && say("off-role"), unranked && say("unranked")];
    const node = element(
      "button",
      { type: "button", id: `seat-${count++}`, className: "seat", ariaPressed: "false", disabled: !maySwap },
      element("bdi", { className: "name" }, name),
      element("span", { className: "muted" }, remarks.filter(Boolean).join(" · ")),
      rating !== undefined && element("span", { className: "muted number" }, ratingFigure(rating)),
    );
    node.onclick = () => tap(node, name);
    return node;
  };
}

function figures(answer, gapBeforeSwap) {
  let verdict = answer.optimal ? say("proven") : say("bound", { gap: figure(answer.cost - answer.bound) });
  if (gapBeforeSwap !== undefined) verdict = say("was", { gap: figure(gapBeforeSwap) });
  const lanes = answer.lane_gaps.map((lane) => `${answer.role_labels[lane.role]}\u00a0${figure(lane.gap)}`);
  const snake = say("snake-figures", { gap: figure(answer.snake_draft.gap), chance: percent(answer.snake_draft.win_chance) });
  const line = (id, label, ...content) => [element("dt", {}, label), element("dd", { id }, ...content)];
  return [
    ...line("gap", say("gap"), element("strong", {}, figure(answer.gap)), " ", element("span", { className: answer.optimal ? "good" : "muted" }, verdict)),
    ...(lanes.length > 0 ? line("laneGaps", say("lane-gaps"), lanes.join(", ")) : []),
    ...line("snake", say("snake"), snake),
  ];
}

/** Offers a button for each team and for a draw, or shows what the recorded result did. */
export function showRecord({ answer, record }, onWin) {
  byId("winners").hidden = record !== undefined;
  byId("undo").hidden = record === undefined;
  const wins = answer.teams.map((_, place) => button(say("won", { number: place + 1 }), () => onWin(place)));
  byId("winners").replaceChildren(...wins, button(say("draw"), () => onWin(null)));
  byId("changes").replaceChildren(...(record?.changes ?? []).map(changeItem));
}

/** What a game did to a player's rating. */
export function changeItem({ id, rating: { before, after } }) {
  const tone = after >= before ? "good" : "bad";
  const move = element("span", { className: `number ${tone}` }, `${ratingFigure(before)} → ${ratingFigure(after)}`);
  return element("li", {}, element("bdi", {}, id), move);
}
