// Shows times in the reader's zone, and refreshes live pages. Every page works without it.
"use strict";

const REFRESH_MS = 3000;
const TIMEOUT_MS = 5000;
const format = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "medium",
  hourCycle: "h23",
});

function localiseTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}

async function fetchBody() {
  const answer = await fetch(location.href, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (answer.status === 401) location.reload();
  if (!answer.ok) return null;
  return new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("body");
}

// The new body takes over the old one's sideways scrolls, and its focus.
function replace(body, fresh) {
  const scrolls = [...body.querySelectorAll(".scroll")].map((table) => table.scrollLeft);
  const focused = body.contains(document.activeElement) && document.activeElement.href;
  body.replaceWith(fresh);
  localiseTimes();
  fresh.querySelectorAll(".scroll").forEach((table, place) => (table.scrollLeft = scrolls[place] ?? 0));
  [...fresh.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}

async function refresh() {
  if (document.hidden) return;
  const fresh = await fetchBody().catch(() => null);
  const body = document.getElementById("body");
  const selection = getSelection();
  const isHeld = !selection.isCollapsed && selection.containsNode(body, true);
  document.getElementById("stale").hidden = Boolean(fresh);
  document.getElementById("held").hidden = !(fresh && isHeld);
  // A click is lost if its link is replaced between the press and the release.
  if (fresh && !isHeld && !body.matches(":active")) replace(body, fresh);
}

function keepRefreshing() {
  setTimeout(() => refresh().finally(keepRefreshing), REFRESH_MS);
}

localiseTimes();
if (document.querySelector("[data-live]")) keepRefreshing();
