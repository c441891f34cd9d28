// What is on the map, from the bottom up. A layer with a name joins the key once it has something to show.

const GOAL_COLOUR = "#139358";
const ITEM_COLOURS = { keep_out: "#d64040", speed_zones: "#c98500", places: "#7a5cd0", docks: "#1f8fa6", routes: "#2f6fd6" };
const DEAR = 6; // seconds over the cheapest, at which a trajectory is drawn red

const readingAt = ({ run, time }) => itemAt(run.readings, time) ?? {};
const astray = ({ pose, truth }) => truth && (!known(pose) || Math.hypot(pose[0] - truth[0], pose[1] - truth[1]) > 0.05);
const reachOf = (run) => Math.max(...run.body.map(Math.abs));

const LAYERS = [
  { draw: drawGrid },
  { draw: drawFloor },
  obstacleLayer("true obstacles", "#9aa4b2", false),
  obstacleLayer("glass", "#4aa8d8", true),
  { name: "zones", colour: ITEM_COLOURS.keep_out, has: ({ run }) => run.zones.items?.some((z) => z.keepOut || z.slow), draw: drawZones },
  { name: "roadmap", colour: "#8fc9b4", sign: "line", shown: false, has: ({ run }) => run.roadmaps.times.length, draw: drawRoadmap },
  { name: "remembered", colour: "#8c6a50", sign: "dot", has: ({ run }) => run.cells.length, draw: drawCells },
  { name: "readings", colour: "#e5484d", sign: "dot", has: () => true, draw: drawReadings },
  { name: "driven", colour: "#7d8898", sign: "line", has: () => true, draw: drawTrail },
  { name: "route", colour: "#2f6fd6", sign: "line", has: ({ run }) => run.routes.times.length, draw: drawRoute },
  { name: "weighed, cheap to dear", sign: "fan", has: ({ run }) => run.priced && run.choices.times.length, draw: drawChoices },
  { name: "chosen", sign: "line", has: ({ run }) => run.priced && run.choices.times.length, draw: drawChosen },
  { name: "places", colour: ITEM_COLOURS.places, sign: "ring", has: ({ run }) => run.site?.items.length, draw: drawSite },
  { name: "people, and their way", colour: "#c05fa8", sign: "arrow", has: (at) => readingAt(at).movers, draw: drawMovers },
  { name: "true pose", colour: "#8a6bd1", has: ({ moment }) => astray(moment), draw: drawTruth },
  { name: "behaviours' headings, by weight", colour: behaviourColour(1), sign: "arrow", has: ({ run }) => !run.priced, draw: drawHeadings },
  { name: "goal", colour: GOAL_COLOUR, sign: "ring", has: () => true, draw: drawGoal },
  { draw: drawRobot },
  { name: "what the sentence names", colour: "#d9600c", sign: "ring", has: () => true, draw: drawMark },
];

function obstacleLayer(name, colour, glass) {
  return { name, colour, has: ({ run }) => run.obstacles.some((o) => o.glass === glass), draw: (sheet, at) => drawObstacles(sheet, at, glass) };
}

function drawGrid(sheet) {
  const { pen, span, gridStep: step } = sheet;
  const [x, y] = sheet.view.centre.map((at) => Math.round(at / step) * step);
  for (let count = Math.min(100, Math.ceil(span / step / 2) + 1), i = -count; i <= count; i++) {
    pen.moveTo(x + i * step, y - span);
    pen.lineTo(x + i * step, y + span);
    pen.moveTo(x - span, y + i * step);
    pen.lineTo(x + span, y + i * step);
  }
  sheet.colour(theme.rule);
  sheet.stroke(1, 0.6);
}

function drawFloor(sheet, { run, time }) {
  if (!sheet.picture(itemAt(run.maps, time), "map")) return;
  const { pen, span, view } = sheet;
  pen.rect(view.centre[0] - span, view.centre[1] - span, 2 * span, 2 * span);
  pen.fillStyle = "rgb(128 138 152 / 0.22)"; // beyond its edge is unknown too, and looks the same
  pen.fill("evenodd");
}

function drawZones(sheet, { run, time }) {
  const zones = itemAt(run.zones, time);
  sheet.picture(zones?.slow, "slow");
  sheet.picture(zones?.keepOut, "keepOut");
}

function drawSite(sheet, { run }) {
  for (const { part, name, points, yaw, speed } of run.site?.items ?? []) {
    sheet.colour(ITEM_COLOURS[part]);
    if (points.length > 1) {
      sheet.outline(points.flat());
      sheet.stroke(1.5);
      labelZone(sheet, speed ? `${shortName(name)} ${speed} m/s` : shortName(name), points);
    } else if (points.length) {
      sheet.circle(...points[0], 5 * sheet.pixel);
      sheet.stroke(2.5);
      if (yaw != null) sheet.arrow(...points[0], yaw, 20 * sheet.pixel, 1.5);
      sheet.keepClear(points[0], 6);
      sheet.label(shortName(name), points[0], Math.sin(yaw) > 0.4 ? -19 : 19);
    }
  }
}

// The list beside the map has it whole.
const shortName = (name) => name.replace(/^(.{18}).{2,}$/su, "$1…");

// Inside a zone that is large on the screen, and otherwise over or under it.
function labelZone(sheet, text, corners) {
  const box = emptyBox();
  for (const corner of corners) stretch(box, corner);
  const middle = [0, 1].map((axis) => (box[axis] + box[axis + 2]) / 2);
  const [across, up] = [0, 1].map((axis) => (box[axis + 2] - middle[axis]) / sheet.pixel);
  if (across > 100 || up > 60) return sheet.label(text, middle, 0);
  sheet.keepClear(middle, across, up);
  sheet.label(text, middle, up + 12);
}

function drawObstacles(sheet, { run, time }, ofGlass) {
  const offsets = itemAt(run.offsets, time) ?? [];
  let next = 0;
  for (const { outline, glass, moves } of run.obstacles) {
    const [x, y] = moves ? offsets.slice(next, (next += 2)) : [0, 0];
    if (x == null || glass !== ofGlass) continue;
    sheet.outline(outline.map((value, i) => value + (i % 2 ? y : x)));
    sheet.fill(glass ? 0.3 : 0.6);
    sheet.stroke(1, glass ? 1 : 0);
  }
}

function drawRoadmap(sheet, { run, time }) {
  eachPoint(itemAt(run.roadmaps, time), (x, y, i) => sheet.pen[i % 2 ? "lineTo" : "moveTo"](x, y));
  sheet.pen.lineCap = "butt";
  sheet.stroke(1);
}

function drawCells(sheet, { run: { cells }, time, moment }) {
  if (!known(moment.odom)) return;
  sheet.enter(moment.odom);
  const size = Math.max(0.04, 1.5 * sheet.pixel);
  sheet.pen.globalAlpha = 0.7;
  for (let i = 0; i < cells.length; i += 4) {
    if (cells[i + 2] <= time && time < (cells[i + 3] ?? Infinity)) sheet.pen.fillRect(cells[i] - size / 2, cells[i + 1] - size / 2, size, size);
  }
}

function drawReadings(sheet, at) {
  const { pen } = sheet;
  const { hits, cones = [] } = readingAt(at);
  const size = 2.5 * sheet.pixel;
  eachPoint(hits, (x, y) => pen.fillRect(x - size / 2, y - size / 2, size, size));
  for (let i = 0; i < cones.length; i += 5) {
    const [x, y, axis, angle, range] = cones.slice(i, i + 5);
    if (range === null) continue;
    const arc = () => pen.arc(x, y, Math.max(0, range), axis - angle / 2 - 0.01, axis + angle / 2 + 0.01);
    arc();
    sheet.stroke(2, 0.9);
    arc();
    pen.lineTo(x, y);
    sheet.fill(0.07);
    pen.beginPath();
  }
}

function drawMovers(sheet, at) {
  const { movers = [] } = readingAt(at);
  for (let i = 0; i < movers.length; i += 5) {
    const [x, y, radius, east, north] = movers.slice(i, i + 5);
    sheet.circle(x, y, radius);
    sheet.fill(0.2);
    sheet.arrow(x, y, Math.atan2(north, east), Math.hypot(east, north), 2);
  }
}

function drawTrail(sheet, { run: { moments }, index, time }) {
  const JUMP = 2; // metres between moments, which is a new pose and not a drive
  const trace = (from, to) => {
    for (let i = Math.max(0, from), last; i <= to; i++) {
      const { pose } = moments.items[i];
      const moved = last && known(pose) ? Math.hypot(pose[0] - last[0], pose[1] - last[1]) : Infinity;
      if (!known(pose) || (i < to && moved < 4 * sheet.pixel)) continue;
      sheet.pen[moved > JUMP + 4 * sheet.pixel ? "moveTo" : "lineTo"](pose[0], pose[1]);
      last = pose;
    }
  };
  // Only the near past and future, so that an hour of laps does not bury the map.
  const span = 120;
  trace(indexAt(moments, time - span), index);
  sheet.stroke(2, 0.8);
  trace(index, indexAt(moments, time + span));
  sheet.stroke(2, 0.2);
}

function drawRoute(sheet, { run, time, moment }) {
  if (!moment.weights) return;
  sheet.line(itemAt(run.routes, time));
  sheet.stroke(3, 0.85);
}

function drawChoices(sheet, { run, time, moment }) {
  const { paths = [], prices } = (moment.weights && itemAt(run.choices, time)) || {};
  const cheapest = Math.min(...paths.map((_, i) => prices[i] ?? Infinity));
  paths.forEach((path, i) => {
    const struck = prices[i] === null;
    const dearness = struck ? 1 : Math.sqrt(Math.min(1, (prices[i] - cheapest) / DEAR));
    sheet.colour(`hsl(${175 * (1 - dearness)} 70% ${38 + 20 * dearness}%)`);
    sheet.line(path);
    sheet.stroke(1.5, 0.85 - 0.4 * dearness, struck ? 3 : 0);
  });
}

function drawChosen(sheet, { run, time, moment }) {
  const { paths, winner } = (moment.weights && itemAt(run.choices, time)) || {};
  for (const [colour, pixels] of [[theme.card, 6], [theme.ink, 3]]) {
    sheet.colour(colour);
    sheet.line(paths?.[winner]);
    sheet.stroke(pixels);
  }
}

function drawTruth(sheet, { run, moment }) {
  if (!astray(moment)) return;
  sheet.enter(moment.truth);
  sheet.outline(run.body);
  sheet.stroke(1.5, 1, 3);
}

function drawHeadings(sheet, { run, moment: { weights, headings, pose } }) {
  if (run.priced || !headings || !known(pose)) return;
  const longest = 85 * sheet.pixel;
  const most = Math.max(1e-9, ...weights);
  sheet.colour(theme.ink);
  if (headings.at(-1) !== null) sheet.arrow(pose[0], pose[1], headings.at(-1), reachOf(run) + 1.15 * longest, 1.2);
  weights.forEach((weight, i) => {
    sheet.colour(behaviourColour(i));
    if (headings[i] !== null && weight > 0.02 * most) sheet.arrow(pose[0], pose[1], headings[i], reachOf(run) + (longest * weight) / most, 3);
  });
}

function drawGoal(sheet, { moment }) {
  if (!known(moment.goal)) return;
  const [x, y, tolerance, yaw] = moment.goal;
  sheet.circle(x, y, Math.max(tolerance, 7 * sheet.pixel));
  sheet.fill(0.15);
  sheet.stroke(2);
  sheet.circle(x, y, 3 * sheet.pixel);
  sheet.fill();
  if (yaw != null) sheet.arrow(x, y, yaw, tolerance + 18 * sheet.pixel, 2);
}

function drawRobot(sheet, { run, moment }) {
  if (!known(moment.pose)) return;
  const { pen, pixel } = sheet;
  sheet.keepClear(moment.pose, reachOf(run) / pixel);
  sheet.enter(moment.pose);
  sheet.colour(MOODS[moment.mood][0]);
  if (reachOf(run) < 12 * pixel) { // a halo, by which it is found on a large map
    sheet.circle(0, 0, 15 * pixel);
    sheet.fill(0.35);
    pen.beginPath();
  }
  sheet.outline(run.body);
  sheet.fill();
  sheet.colour(theme.ink);
  sheet.stroke(1.5);
  const nose = Math.max(10 * pixel, ...run.body.filter((_, i) => i % 2 === 0));
  sheet.outline([0.85 * nose, 0, 0, 0.38 * nose, 0.15 * nose, 0, 0, -0.38 * nose]);
  sheet.fill();
}

function drawMark(sheet, { moment: { mark, label, mood, pose } }) {
  if (!known(mark)) return;
  const [x, y] = mark;
  const radius = Math.max(mark[2] + 5 * sheet.pixel, 11 * sheet.pixel);
  if (mood === "fault") sheet.colour("#c62f2f");
  sheet.circle(x, y, radius);
  sheet.fill(0.12);
  sheet.stroke(3);
  sheet.label(label, mark, (radius / sheet.pixel + 14) * (pose[1] > y ? -1 : 1), true); // on the side away from the robot
}
