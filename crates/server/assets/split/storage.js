// What the browser keeps between visits. A browser may refuse, and the page works without it.

export function recall(place, name) {
  try {
    return JSON.parse(window[place].getItem(`evenmatch.split.${name}`));
  } catch {
    return null;
  }
}

export function remember(place, name, value) {
  try {
    window[place].setItem(`evenmatch.split.${name}`, JSON.stringify(value));
  } catch {
    // Nothing is kept, then.
  }
}
