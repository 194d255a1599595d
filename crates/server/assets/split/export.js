// Takes the teams out of the page, as the screen shows them: to the clipboard, or to a file.

import { byId, copyText, element } from "./dom.js";
import { evening, roundNumber, shown, title } from "./evening.js";
import { say } from "./language.js";
import { cautions, figure, percent, ratingFigure } from "./teams.js";

// Without this mark, Excel reads Korean names in the wrong encoding.
const BYTE_ORDER_MARK = "\uFEFF";

/** Short lines with no alignment, since a chat's letters differ in width. */
export function chatText(split) {
  const { teams, bench, gap, role_labels } = split.answer;
  const team = ({ mean, win_chance, players }, place) => [
    say("team-line", { number: place + 1, mean: figure(mean), chance: percent(win_chance) }),
    ...players.map(({ name, role }) => (role ? `- ${role_labels[role]}: ${name}` : `- ${name}`)),
    "",
  ];
  const lines = [
    ...teams.flatMap(team),
    ...(bench.length > 0 ? [`${say("bench")}: ${bench.join(", ")}`] : []),
    `${say("gap")}: ${figure(gap)}`,
    ...cautions(split).map((caution) => `! ${caution}`),
  ];
  // A player called @everyone must not ring the whole server.
  return lines.join("\n").replace(/@(everyone|here)/g, "@\u200B$1");
}

export function copyShown() {
  return copyText(byId("copy"), chatText(shown()), say("copied"));
}

export function copyAll() {
  const texts = evening.splits.map((split, place) => `[${title(place)}]\n${chatText(split)}`);
  return copyText(byId("copy-all"), texts.join("\n\n"), say("copied"));
}

export function saveCsv() {
  const { teams, bench, role_labels } = shown().answer;
  const seats = ({ players, mean, win_chance }, place) =>
    players.map(({ name, role, rating }) => [
      place + 1, textCell(name), textCell(role ? role_labels[role] : ""), ratingFigure(rating), figure(mean), win_chance.toFixed(3),
    ]);
  const rows = [...teams.flatMap(seats), ...bench.map((name) => ["bench", textCell(name), "", "", "", ""])];
  const lines = ["round,team,name,role,rating,team_mean,win_chance", ...rows.map((row) => [roundNumber(), ...row].join(","))];
  download("teams.csv", `${BYTE_ORDER_MARK}${lines.join("\n")}\n`);
}

export function saveJson() {
  download("teams.json", JSON.stringify({ ...shown().answer, text: chatText(shown()) }, null, 2));
}

/** A spreadsheet would run a cell that starts like a formula. */
function textCell(text) {
  const safe = /^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text;
  return /[",;\t\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
