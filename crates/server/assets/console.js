// Shows times in the reader's zone, and refreshes live pages. Every page works without it.
"use strict";

const REFRESH_MS = 3000;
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

async function refresh() {
  const body = document.getElementById("body");
  const isInUse = body.contains(document.activeElement) || !getSelection().isCollapsed;
  if (document.hidden || isInUse) return;
  const answer = await fetch(location.href).catch(() => null);
  if (answer?.status === 401) return location.reload();
  document.getElementById("stale").hidden = Boolean(answer?.ok);
  if (!answer?.ok) return;
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  body.replaceWith(page.getElementById("body"));
  localiseTimes();
}

function keepRefreshing() {
  setTimeout(() => refresh().finally(keepRefreshing), REFRESH_MS);
}

localiseTimes();
if (document.querySelector("[data-live]")) keepRefreshing();
