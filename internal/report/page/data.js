"use strict";
// The run's data, and the few tools that the map and the plots share.

const VALUES = { speed: 0, clearance: 1, asked: 2, sent: 3, observability: 4, controllability: 5 };
const BEHAVIOUR_COLOURS = ["#2f6fd6", "#e69f00", "#cc79a7", "#009e73", "#56b4e9", "#8a6bd1"];
const MOODS = {
  cruising: ["#3fae7c", "full speed"],
  slowed: ["#f0c04c", "slower"],
  guarded: ["#e8772e", "guard acts"],
  stopped: ["#7d8898", "standing"],
  fault: ["#d64040", "fault"],
  idle: ["#c3cad4", "no goal"],
};

const byId = (id) => document.getElementById(id);
const behaviourColour = (index) => BEHAVIOUR_COLOURS[index % BEHAVIOUR_COLOURS.length];
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const bytesOf = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

async function loadRun() {
  const packed = bytesOf(byId("data").textContent.replaceAll("-", "+").replaceAll("_", "/"));
  const run = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  byId("data").remove();
  for (const list of ["behaviours", "obstacles", "events"]) run[list] ??= [];
  if (run.map) run.map.image = await createImageBitmap(new Blob([bytesOf(run.map.png)]));
  run.duration = run.moments.times.at(-1);
  return run;
}

// The index of the last item of a series at or before a time, or -1.
function indexAt({ times }, time) {
  let low = 0;
  for (let high = times.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time + 1e-6) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const itemAt = (series, time) => series.items?.[indexAt(series, time)];

// Calls use with each of some points, which are steps in centimetres.
function eachPoint(steps = [], use) {
  for (let i = 0, x = 0, y = 0; i < steps.length; i += 2) use((x += steps[i]) / 100, (y += steps[i + 1]) / 100, i / 2);
}

// A round number near x: 1, 2 or 5 times a power of ten.
function roundStep(x) {
  const power = 10 ** Math.floor(Math.log10(x));
  return power * (x / power >= 5 ? 5 : x / power >= 2 ? 2 : 1);
}

// Children that are strings become text, never markup.
function element(tag, parent, ...children) {
  const made = parent.appendChild(document.createElement(tag));
  made.append(...children);
  return made;
}

function swatch(colour) {
  const made = document.createElement("i");
  made.style.background = colour;
  return made;
}

const theme = {};

function readTheme() {
  const card = getComputedStyle(byId("scene"));
  Object.assign(theme, { ink: card.color, card: card.backgroundColor, rule: card.borderTopColor, faint: getComputedStyle(byId("help")).color });
}

// A cleared context in CSS pixels, on a canvas with as many device pixels as that size takes.
function blank(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const pixels = [width, height].map((size) => Math.max(1, Math.round(size * devicePixelRatio)));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.lineJoin = pen.lineCap = "round";
  return pen;
}

// Calls use at the press and at each move of a drag.
function onDrag(target, use) {
  let last;
  target.onpointerdown = (event) => {
    target.setPointerCapture(event.pointerId);
    use(event, (last = event));
  };
  target.onpointermove = (event) => {
    if (!target.hasPointerCapture(event.pointerId)) return;
    use(event, last);
    last = event;
  };
}

// Calls use with the factor by which a turn of the wheel magnifies.
function onZoom(target, use) {
  const listener = (event) => {
    event.preventDefault();
    use(Math.exp(-clamp(event.deltaY, -120, 120) / 400), event);
  };
  target.addEventListener("wheel", listener, { passive: false });
}
