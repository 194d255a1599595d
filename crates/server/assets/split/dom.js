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

export function fillList(id, texts, className = "") {
  byId(id).replaceChildren(...texts.map((text) => element("li", { className }, text)));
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
