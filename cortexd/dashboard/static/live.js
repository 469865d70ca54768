// Keeps the page current. When the fingerprint changes, the page is fetched again and only what differs is touched, so
// scroll, focus, selection, typed text and open sections stay as they are.

const PAUSE_MS = 1000;
const REDRAW_MS = 60000; // Ages and live checks move with no event.

const isSameKind = (one, other) => one.nodeName === other.nodeName && one.id === other.id;

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  patchChildren(old, [...fresh.childNodes]);
}

// Moving a node would take its focus away, so what is in the way is removed instead.
function patchChildren(parent, wanted) {
  const ids = new Set(wanted.map((node) => node.id));
  for (const child of [...parent.children]) if (child.id && !ids.has(child.id)) child.remove();
  const byId = new Map([...parent.children].map((child) => [child.id, child]));
  let next = parent.firstChild;
  const dropUntil = (stop) => {
    while (next !== stop) {
      const dropped = next;
      next = next.nextSibling;
      dropped.remove();
    }
  };
  for (const node of wanted) {
    const kept = node.id ? byId.get(node.id) : next;
    if (node.id) byId.delete(node.id);
    if (kept && isSameKind(kept, node)) {
      if (kept.parentNode) dropUntil(kept);
      else parent.insertBefore(kept, next);
      next = kept.nextSibling;
      patch(kept, node);
    } else {
      parent.insertBefore(node, next);
    }
  }
  dropUntil(null);
}

async function fetchDocument(address) {
  return new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
}

async function redraw() {
  const fresh = await fetchDocument(location.href);
  if (!fresh.body.dataset.fingerprint) return;
  const focused = document.activeElement;
  document.title = fresh.title;
  patch(document.body, fresh.body);
  if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
}

// The target may be a closed section, or inside one.
function openTarget() {
  const target = document.querySelector(":target");
  const closed = [...document.querySelectorAll("details:not([open])")].filter((one) => one.contains(target));
  for (const section of closed) section.open = true;
  if (closed.length) target.scrollIntoView();
}

// `step` may return how long to pause. It fails once the command has ended.
async function repeat(step) {
  let pause;
  for (;;) {
    await new Promise((resume) => setTimeout(resume, pause ?? PAUSE_MS));
    if (!document.hidden) pause = await step().catch(() => PAUSE_MS);
  }
}

let drawnAt = Date.now();

async function followChanges() {
  const fingerprint = await (await fetch("fingerprint")).text();
  if (fingerprint === document.body.dataset.fingerprint && Date.now() - drawnAt < REDRAW_MS) return PAUSE_MS;
  const started = Date.now();
  await redraw();
  drawnAt = Date.now();
  // A view that is slow to draw is drawn less often.
  return Math.min(Math.max(PAUSE_MS, 2 * (drawnAt - started)), 10 * PAUSE_MS);
}

// Apart from the rest, which may be waiting for the very daemon that this reports on.
async function followConnection() {
  const fresh = await fetchDocument("connection").then((page) => page.getElementById("connection"), () => null);
  if (fresh) patch(document.getElementById("connection"), fresh);
  document.documentElement.classList.toggle("stopped", !fresh);
}

addEventListener("hashchange", openTarget);
addEventListener("load", openTarget);
repeat(followChanges);
repeat(followConnection);
