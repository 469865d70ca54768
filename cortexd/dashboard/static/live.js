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

async function redraw() {
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fresh.body.dataset.fingerprint) return;
  const focused = document.activeElement;
  document.title = fresh.title;
  patch(document.body, fresh.body);
  if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
}

function openTarget() {
  document.querySelector("details:target")?.setAttribute("open", "");
}

async function follow() {
  let drawnAt = Date.now();
  let pause = PAUSE_MS;
  for (;;) {
    await new Promise((resume) => setTimeout(resume, pause));
    if (document.hidden) continue;
    const started = performance.now();
    let isLive = false;
    try {
      const response = await fetch("fingerprint");
      const isOld = (await response.text()) !== document.body.dataset.fingerprint || Date.now() - drawnAt > REDRAW_MS;
      if (response.ok && isOld) {
        await redraw();
        drawnAt = Date.now();
      }
      isLive = response.ok;
    } catch {
      // The command has ended, and the page says so.
    }
    document.documentElement.classList.toggle("stopped", !isLive);
    // A view that is slow to draw is drawn less often.
    pause = Math.min(Math.max(PAUSE_MS, 2 * (performance.now() - started)), 10 * PAUSE_MS);
  }
}

addEventListener("hashchange", openTarget);
addEventListener("load", openTarget);
follow();
