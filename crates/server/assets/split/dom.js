// Builds elements. Text only ever goes in as text nodes, so no name can become markup.

export const byId = (id) => document.getElementById(id);

/** An element with these properties. Children that are false or null are left out. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== false && child != null));
  return node;
}

export function button(text, onclick) {
  return element("button", { type: "button", onclick }, text);
}

/** One of the server's sentences, with quotation marks in place of its backticks. */
export const withQuotes = (text) => text.replace(/`([^`]*)`/g, "“$1”");

/** Lists the server's sentences. */
export function fillList(id, texts, className = "") {
  byId(id).replaceChildren(...texts.map((text) => element("li", { className }, withQuotes(text))));
}

/** The pieces of a list that someone typed. */
export function pieces(text, separators = /[,|]/) {
  return text.split(separators).map((piece) => piece.trim()).filter(Boolean);
}

/** `a=1, b=2` as pairs. */
export function pairs(text) {
  return pieces(text).map((piece) => {
    const [key, ...rest] = piece.split(/[=:]/);
    return [key.trim(), rest.join("=").trim()];
  });
}

/** Copies text, and has the button say so for a moment. */
export async function copyText(button, text, done) {
  const COPIED_MILLISECONDS = 2000;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Over plain HTTP, as on a home network, a browser has only the old way.
    const box = element("textarea", { value: text, readOnly: true });
    button.after(box);
    box.select();
    if (!document.execCommand("copy")) return;
    box.remove();
  }
  const label = button.textContent;
  if (label === done) return;
  button.textContent = done;
  setTimeout(() => button.textContent === done && (button.textContent = label), COPIED_MILLISECONDS);
}
