// Building blocks. Whatever the server says enters the page as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);
export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** Children that are null, false or empty are left out. */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

export function link(href, ...children) {
  return Object.assign(element("a", "", ...children), { href });
}

export function button(label, onclick) {
  return Object.assign(element("button", "", label), { onclick });
}

/**
 * Sets the content, but keeps every node that is the same apart from its children, so that a
 * refresh keeps the selection and the focus. A kept node keeps its old event handlers.
 */
export function fill(parent, ...children) {
  merge(parent, element("div", "", ...children));
}

function merge(parent, wanted) {
  const old = [...parent.childNodes];
  const next = [...wanted.childNodes];
  next.forEach((node, i) => {
    if (!old[i]) parent.append(node);
    else if (old[i].cloneNode().isEqualNode(node.cloneNode())) merge(old[i], node);
    else old[i].replaceWith(node);
  });
  old.slice(next.length).forEach((node) => node.remove());
}

/** The page has a button for a rebuild, and shows lines of config as code. */
function remedyOf(error) {
  return (error.remedy_parts ?? [{ text: error.remedy }]).flatMap(({ text, step }) => {
    if (step === "rebuild") return [text[0] === "A" ? "Press " : "press ", element("b", "", "Rebuild")];
    return step === "sync" ? text.split("`").map((piece, i) => (i % 2 ? element("code", "", piece) : piece)) : [text];
  });
}

/** A box with an error's subject, code, cause and remedy. */
export function problem(tone, subject, error, ...facts) {
  const about = element(
    "div",
    "about",
    element("b", "toned", subject),
    error.code && element("code", "quiet", error.code),
    ...facts.filter(Boolean).map((fact) => element("span", "quiet", fact)),
  );
  const remedy = error.remedy && element("div", "", element("b", "", "Remedy: "), ...remedyOf(error));
  return element("div", `problem ${tone}`, about, element("div", "", error.message), remedy);
}

/**
 * Runs a change, and scrolls so that the row in use stays where it was on the screen, whatever
 * grew or shrank above it.
 */
export function keepingPlace(change) {
  const row = document.querySelector(".summary:hover") ?? document.querySelector(".summary:focus-within");
  const before = row?.getBoundingClientRect();
  change();
  if (!row?.offsetParent || before.bottom < 0 || before.top > innerHeight) return;
  const moved = row.getBoundingClientRect().top - before.top;
  if (Math.abs(moved) < 1) return;
  // A page that ends too soon could not scroll that far.
  document.body.style.minHeight = `${scrollY + moved + innerHeight}px`;
  scrollBy(0, moved);
}
