// Strings always become text nodes, so nothing from the sources is ever read as markup.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function fragment(nodes) {
  const made = document.createDocumentFragment();
  for (const node of nodes) made.append(node);
  return made;
}

const byId = (id) => document.getElementById(id);
const badge = (tone, text) => element("span", { className: `badge ${tone}` }, text);
const link = (text, onclick) => element("button", { className: "link", onclick }, text);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
