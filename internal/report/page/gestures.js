// Mouse, fingers and keys. Places are in pixels from the target's top left corner.

// Calls tap(at); drag(from, last, at) and then drop(); and zoom(factor, last, at) for a pinch or the wheel.
// One finger that moves up or down is left to scroll the page, unless the target's style says otherwise.
function onGestures(target, { tap, drag, drop, zoom }) {
  const SLIP = 6; // by which a tap may move
  const held = new Map();
  let from = null; // where a lone pointer came down
  let dragging = false;
  const placeOf = ({ clientX, clientY }) => {
    const { left, top } = target.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const midway = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

  target.onpointerdown = (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    held.set(event.pointerId, placeOf(event));
    from = held.size === 1 ? placeOf(event) : null;
    dragging = false;
  };
  target.onpointermove = (event) => {
    const last = held.get(event.pointerId);
    if (!last) return;
    const at = placeOf(event);
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    if (other) zoom(Math.max(1, apart(at, other)) / Math.max(1, apart(last, other)), midway(last, other), midway(at, other));
    else if (from && (dragging ||= apart(from, at) > SLIP)) drag(from, last, at);
    else return;
    held.set(event.pointerId, at);
  };
  target.onpointerup = target.onpointercancel = (event) => {
    if (held.delete(event.pointerId) && from && event.type === "pointerup") {
      if (dragging) drop?.();
      else tap(from);
    }
    from = null;
  };
  target.addEventListener("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(), { passive: false });
  const onWheel = (event) => {
    // Among things that scroll, the wheel zooms only with Ctrl, which is also what a pinch on a touchpad sends.
    if (!event.ctrlKey && target.closest("aside")) return;
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -120, 120) / 400), placeOf(event), placeOf(event));
  };
  target.addEventListener("wheel", onWheel, { passive: false });
}

// Acts on the keys that reach a target, but for those that a field or a button has its own use for.
function onKeys(target, acts) {
  target.addEventListener("keydown", (event) => {
    const act = acts[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const typing = event.target.matches("input:not([type=range]), select") && event.key !== "Escape";
    const pressing = event.target.matches("button, summary") && event.key === " ";
    if (!act || typing || pressing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(event);
  });
}

const zoomKeys = (zoom, fit) => ({ "+": () => zoom(1.5), "=": () => zoom(1.5), "-": () => zoom(1 / 1.5), 0: fit });
