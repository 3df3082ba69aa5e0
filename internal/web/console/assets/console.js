// Keeps a page live by fetching it again and changing only what differs, so that focus, typed text, open folds and a
// click that is under way all survive.
// Pages arrive as HTML, so no payload ever passes through a JavaScript number.
"use strict";

const pause = document.getElementById("pause");
let paused = sessionStorage.getItem("paused") === "yes";
// held says that the latest refresh kept a list's rows in their places.
let held = false;

const interval = () => 1000 * Number(document.querySelector("main").dataset.refresh);

// keyOf says which node of the fresh page is the same thing. A row or a form is known by where it leads.
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  let target = null;
  if (node.matches("tr, li")) target = node.querySelector("a, form");
  else if (node.matches("form")) target = node;
  else if (node.matches("details, section")) target = node.querySelector("form");
  return [node.nodeName, node.id || target?.getAttribute("href") || target?.getAttribute("action")].join(" ");
}

// A form that is being filled in also keeps its hidden fields, which say what its button will do.
function isInUse(element) {
  const selection = getSelection();
  if (element.matches("p, td, li, pre") && !selection.isCollapsed && selection.containsNode(element, true)) return true;
  return element.matches("input, select, textarea, details[open], form:has(:is(input, select, textarea):focus)");
}

function isUnderTheHand(element) {
  return element.matches("tbody, .rows") && element.querySelector(":is(a, button):is(:focus-visible, :hover)") !== null;
}

function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (!(node instanceof Element)) return void (node.nodeValue = fresh.nodeValue);
  if (isInUse(node)) return;
  for (const { name } of [...node.attributes]) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  updateChildren(node, fresh);
}

function updateChildren(parent, fresh) {
  const unused = new Map();
  for (const child of parent.childNodes) unused.set(keyOf(child), [...(unused.get(keyOf(child)) ?? []), child]);
  const wanted = [...fresh.childNodes].map((child) => {
    const same = unused.get(keyOf(child))?.shift();
    if (same) update(same, child);
    return same ?? child;
  });
  if (wanted.length === parent.childNodes.length && wanted.every((child, i) => child === parent.childNodes[i])) return;
  if (isUnderTheHand(parent)) return void (held = true);
  for (const child of [...unused.values()].flat()) child.remove();
  // A node that is moved loses the focus, so the others are put in around the one that has it.
  const anchor = wanted.findIndex((child) => child.contains(document.activeElement));
  let next = null;
  for (let i = wanted.length - 1; i >= 0; next = wanted[i--]) {
    const inPlace = wanted[i].parentNode === parent && wanted[i].nextSibling === next;
    if (i !== anchor && !inPlace) parent.insertBefore(wanted[i], next);
  }
}

function show(fresh) {
  document.title = fresh.title;
  held = false;
  for (const id of ["main", "footer"]) update(document.getElementById(id), fresh.getElementById(id));
  showPause();
}

async function refresh() {
  const offline = document.getElementById("offline");
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(35000) });
    if (response.status === 401) return location.reload();
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    offline.hidden = fresh.getElementById("offline") !== null;
    // A page that came without its menu, as in an outage, needs more than its content renewed.
    const menuOf = (page) => page.querySelectorAll(".top a").length;
    if (offline.hidden && menuOf(fresh) > menuOf(document)) location.reload();
    else if (offline.hidden) show(fresh);
  } catch {
    offline.hidden = false;
  }
  document.body.classList.toggle("stale", !offline.hidden);
}

async function keepLive() {
  while (interval() > 0) {
    await new Promise((resolve) => {
      setTimeout(resolve, interval());
      document.onvisibilitychange = resolve;
    });
    if (!paused && !document.hidden) await refresh();
  }
  pause.hidden = true;
}

function showPause() {
  pause.textContent = paused ? "Paused" : held ? "Held" : "Live";
  pause.setAttribute("aria-pressed", paused);
  pause.hidden = false;
}

if (pause) {
  pause.addEventListener("click", () => {
    paused = !paused;
    sessionStorage.setItem("paused", paused ? "yes" : "no");
    showPause();
  });
  showPause();
  keepLive();
}

// Browsers offer the clipboard only over HTTPS or on localhost. Elsewhere the text is left selected.
for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const field = document.getElementById(button.dataset.copy);
    field.select();
    const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected, to copy";
  });
}

addEventListener("keydown", (event) => {
  const menu = event.key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  // The focus would otherwise be lost with the field that had it.
  if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu.open = false;
});
