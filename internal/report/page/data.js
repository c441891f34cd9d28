"use strict";
// The few tools that every part of the page shares. A run is what report.run is in Go; a live one grows.

const VALUES = { speed: 0, clearance: 1, asked: 2, sent: 3, observability: 4, controllability: 5 };
const BEHAVIOUR_COLOURS = ["#2f6fd6", "#e69f00", "#c05fa8", "#009e73", "#56b4e9", "#8a6bd1"];
const MOODS = {
  cruising: ["#3fae7c", "unhindered"],
  slowed: ["#f0c04c", "hindered"],
  yielding: ["#c98bbb", "giving way"],
  guarded: ["#e8772e", "guard acts"],
  stopped: ["#7d8898", "standing"],
  fault: ["#d64040", "failure"],
  idle: ["#c3cad4", "no goal"],
};

const byId = (id) => document.getElementById(id);
const behaviourColour = (index) => BEHAVIOUR_COLOURS[index % BEHAVIOUR_COLOURS.length];
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const known = (place) => place != null && place[0] !== null;

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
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
function eachPoint(steps, use) {
  for (let i = 0, x = 0, y = 0; i < steps?.length; i += 2) use((x += steps[i]) / 100, (y += steps[i + 1]) / 100, i / 2);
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

// Text that is set again to what it was would lose its selection, and be read out again.
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// The shape is one of the signs in style.css.
function swatch(colour, shape = "") {
  const made = document.createElement("i");
  made.style.color = colour;
  made.className = shape;
  return made;
}

const theme = {};

function readTheme() {
  const card = getComputedStyle(byId("stage"));
  Object.assign(theme, { ink: card.color, card: card.backgroundColor, rule: card.borderTopColor, faint: getComputedStyle(byId("key")).color });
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
