// The map: the world and what the robot made of it, at one moment. It is drawn in metres, with y upwards.

class MapView {
  constructor(run, redraw) {
    this.run = run;
    this.canvas = byId("map");
    const any = (series, has) => series.items?.some(has);
    const astray = ({ pose, truth }) => truth && pose[0] !== null && Math.hypot(pose[0] - truth[0], pose[1] - truth[1]) > 0.05;
    this.layers = [
      ["true obstacles", "#9aa4b2", this.drawObstacles, run.obstacles.length],
      ["roadmap", "#8fc9b4", this.drawRoadmap, any(run.roadmaps, (ends) => ends.length)],
      ["sensed", "#8c5a3c", this.drawCells, run.cells.length],
      ["readings", "#e5484d", this.drawReadings, true],
      ["movers", "#cc79a7", this.drawMovers, any(run.readings, (reading) => reading.movers)],
      ["driven", "#6b7686", this.drawTrail, true],
      ["route", "#2f6fd6", this.drawRoute, run.routes.times.length],
      ["true pose", "#8a6bd1", this.drawTruth, any(run.moments, astray)],
      ["behaviours", behaviourColour(1), this.drawBehaviours, run.behaviours.length],
    ]
      .filter(([, , , present]) => present)
      .map(([name, colour, draw]) => ({ name, colour, draw, shown: true }));
    for (const layer of this.layers) {
      const button = element("button", byId("layers"), swatch(layer.colour), layer.name);
      button.ariaPressed = true;
      button.onclick = () => redraw((button.ariaPressed = layer.shown = !layer.shown));
    }
    this.reach = Math.max(...run.body.map(Math.abs));
    this.bounds = this.measure();
    this.fit();

    onDrag(this.canvas, (event, last) => {
      if (event === last) return;
      this.follow(false);
      this.moveBy(last.clientX - event.clientX, last.clientY - event.clientY);
      redraw();
    });
    onZoom(this.canvas, (factor, event) => {
      const away = [event.offsetX - this.canvas.clientWidth / 2, event.offsetY - this.canvas.clientHeight / 2];
      this.moveBy(...away);
      this.scale = clamp(this.scale * factor, 0.05, 2000);
      this.moveBy(-away[0], -away[1]);
      redraw();
    });
    byId("fit").onclick = () => redraw(this.fit());
    byId("follow").onclick = () => redraw(this.follow(!this.following));
  }

  measure() {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const moment of this.run.moments.items) {
      for (const [x, y] of [moment.pose, moment.goal ?? [null]]) {
        if (x !== null) box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y));
      }
    }
    return box[0] > box[2] ? [0, 0, 0, 0] : box;
  }

  fit() {
    const [left, bottom, right, top] = this.bounds;
    const margin = 3 + 2 * this.reach;
    this.centre = [(left + right) / 2, (bottom + top) / 2];
    this.scale = Math.min(this.canvas.clientWidth / (right - left + margin), this.canvas.clientHeight / (top - bottom + margin));
    this.follow(false);
    this.fitted = true;
  }

  follow(on) {
    byId("follow").ariaPressed = this.following = on;
    if (on) this.scale = Math.max(this.scale, this.canvas.clientHeight / 10);
    this.fitted = false;
  }

  moveBy(right, down) {
    this.centre = [this.centre[0] + right / this.scale, this.centre[1] - down / this.scale];
    this.fitted = false;
  }

  draw(index) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const pen = (this.pen = blank(this.canvas));
    Object.assign(this, { index, time: this.run.moments.times[index], moment: this.run.moments.items[index] });
    this.placed = this.moment.pose[0] !== null;
    if (this.fitted) this.fit();
    if (this.following && this.placed) this.centre = this.moment.pose.slice(0, 2);
    this.pixel = 1 / this.scale;
    const step = roundStep(120 * this.pixel);

    pen.save();
    pen.translate(width / 2, height / 2);
    pen.scale(this.scale, -this.scale);
    pen.translate(-this.centre[0], -this.centre[1]);
    const paint = (colour, draw) => {
      pen.save();
      pen.strokeStyle = pen.fillStyle = colour;
      pen.beginPath();
      draw.call(this, pen);
      pen.restore();
    };
    paint(theme.rule, () => this.drawGrid(pen, step, Math.max(width, height) * this.pixel));
    if (this.run.map) paint(theme.ink, this.drawFloor);
    for (const layer of this.layers) if (layer.shown) paint(layer.colour, layer.draw);
    if (this.moment.goal) paint("#1a9c62", this.drawGoal);
    if (this.placed) paint(theme.ink, this.drawRobot);
    pen.restore();

    const [x, y, yaw] = this.moment.pose;
    const where = this.placed ? `x ${x.toFixed(2)}  y ${y.toFixed(2)}  yaw ${yaw.toFixed(2)}` : "the robot's pose is not known";
    const caption = `${where}  ·  grid ${+step.toPrecision(1)} m`;
    pen.fillStyle = theme.card;
    pen.fillRect(0, height - 22, pen.measureText(caption).width + 20, 22);
    pen.fillStyle = theme.faint;
    pen.fillText(caption, 10, height - 7);
  }

  stroke(pixels) {
    this.pen.lineWidth = pixels * this.pixel;
    this.pen.stroke();
    this.pen.beginPath();
  }

  outline(corners) {
    for (let i = 0; i < corners.length; i += 2) this.pen[i ? "lineTo" : "moveTo"](corners[i], corners[i + 1]);
    this.pen.closePath();
  }

  circle(x, y, radius) {
    this.pen.moveTo(x + radius, y);
    this.pen.arc(x, y, Math.max(0, radius), 0, 2 * Math.PI);
  }

  arrow(x, y, heading, length, pixels) {
    const head = Math.min(length, (4 + 2 * pixels) * this.pixel);
    const tip = [x + length * Math.cos(heading), y + length * Math.sin(heading)];
    for (const [turn, back] of [[0, length], [0.45, head], [-0.45, head]]) {
      this.pen.moveTo(...tip);
      this.pen.lineTo(tip[0] - back * Math.cos(heading + turn), tip[1] - back * Math.sin(heading + turn));
    }
    this.stroke(pixels);
  }

  enter([x, y, yaw]) {
    this.pen.translate(x, y);
    this.pen.rotate(yaw);
  }

  drawGrid(pen, step, span) {
    const [x, y] = this.centre.map((at) => Math.round(at / step) * step);
    for (let count = Math.min(100, Math.ceil(span / step / 2) + 1), i = -count; i <= count; i++) {
      pen.moveTo(x + i * step, y - span);
      pen.lineTo(x + i * step, y + span);
      pen.moveTo(x - span, y + i * step);
      pen.lineTo(x + span, y + i * step);
    }
    pen.globalAlpha = 0.6;
    this.stroke(1);
  }

  drawFloor(pen) {
    const { image, origin, resolution } = this.run.map;
    this.enter(origin);
    pen.imageSmoothingEnabled = resolution < this.pixel;
    pen.drawImage(image, 0, 0, image.width * resolution, image.height * resolution);
  }

  drawObstacles(pen) {
    const offsets = itemAt(this.run.offsets, this.time) ?? [];
    let next = 0;
    for (const { outline, glass, moves } of this.run.obstacles) {
      const [x, y] = moves ? offsets.slice(next, (next += 2)) : [0, 0];
      if (x == null) continue;
      pen.beginPath();
      this.outline(outline.map((value, i) => value + (i % 2 ? y : x)));
      pen.globalAlpha = glass ? 0.25 : 0.65;
      pen.fill();
    }
  }

  drawRoadmap(pen) {
    eachPoint(itemAt(this.run.roadmaps, this.time), (x, y, i) => pen[i % 2 ? "lineTo" : "moveTo"](x, y));
    pen.lineCap = "butt";
    this.stroke(1);
  }

  drawCells(pen) {
    if (this.moment.odom[0] === null) return;
    this.enter(this.moment.odom);
    const { cells } = this.run;
    const size = Math.max(0.04, 1.5 * this.pixel);
    pen.globalAlpha = 0.75;
    for (let i = 0; i < cells.length; i += 4) {
      if (cells[i + 2] <= this.time && this.time < (cells[i + 3] ?? Infinity)) pen.fillRect(cells[i] - size / 2, cells[i + 1] - size / 2, size, size);
    }
  }

  drawReadings(pen) {
    const { hits, cones = [] } = itemAt(this.run.readings, this.time) ?? {};
    const size = 3 * this.pixel;
    eachPoint(hits, (x, y) => pen.fillRect(x - size / 2, y - size / 2, size, size));
    for (let i = 0; i < cones.length; i += 5) {
      const [x, y, axis, angle, range] = cones.slice(i, i + 5);
      if (range === null) continue;
      pen.arc(x, y, range, axis - angle / 2 - 0.01, axis + angle / 2 + 0.01);
      pen.lineWidth = 2 * this.pixel;
      pen.globalAlpha = 0.9;
      pen.stroke();
      pen.lineTo(x, y);
      pen.globalAlpha = 0.07;
      pen.fill();
      pen.beginPath();
    }
  }

  drawMovers() {
    const { movers = [] } = itemAt(this.run.readings, this.time) ?? {};
    for (let i = 0; i < movers.length; i += 5) {
      const [x, y, radius, east, north] = movers.slice(i, i + 5);
      this.circle(x, y, radius);
      this.arrow(x, y, Math.atan2(north, east), Math.hypot(east, north), 2);
    }
  }

  drawTrail(pen) {
    const { items } = this.run.moments;
    const trace = (from, to) => {
      for (let i = from, last; i <= to; i++) {
        const [x, y] = items[i].pose;
        if (x === null || (last && i < to && Math.abs(x - last[0]) + Math.abs(y - last[1]) < 4 * this.pixel)) continue;
        pen.lineTo(x, y);
        last = items[i].pose;
      }
    };
    // Only the near past and future, so that an hour of laps does not bury the map.
    const span = 120;
    trace(Math.max(0, indexAt(this.run.moments, this.time - span)), this.index);
    this.stroke(2);
    trace(this.index, indexAt(this.run.moments, this.time + span));
    pen.globalAlpha = 0.25;
    this.stroke(2);
  }

  drawRoute(pen) {
    const route = itemAt(this.run.routes, this.time);
    if (!route || !this.moment.weights) return;
    eachPoint(route.points, (x, y) => pen.lineTo(x, y));
    this.stroke(2.5);
    eachPoint(route.subgoals, (x, y) => this.circle(x, y, 3 * this.pixel));
    pen.globalAlpha = 0.5;
    this.stroke(1);
  }

  drawTruth(pen) {
    this.enter(this.moment.truth);
    this.outline(this.run.body);
    pen.setLineDash([4 * this.pixel, 4 * this.pixel]);
    this.stroke(1.5);
  }

  drawBehaviours(pen) {
    const { weights, headings, pose } = this.moment;
    if (!weights || !this.placed) return;
    const longest = 85 * this.pixel;
    const most = Math.max(1e-9, ...weights);
    pen.strokeStyle = theme.ink;
    if (headings.at(-1) !== null) this.arrow(pose[0], pose[1], headings.at(-1), this.reach + 1.15 * longest, 1.2);
    weights.forEach((weight, i) => {
      pen.strokeStyle = behaviourColour(i);
      if (headings[i] !== null && weight > 0.02 * most) this.arrow(pose[0], pose[1], headings[i], this.reach + (longest * weight) / most, 3);
    });
  }

  drawGoal(pen) {
    const [x, y, tolerance, yaw] = this.moment.goal;
    this.circle(x, y, Math.max(tolerance, 6 * this.pixel));
    pen.globalAlpha = 0.15;
    pen.fill();
    pen.globalAlpha = 1;
    this.stroke(2);
    this.circle(x, y, 3 * this.pixel);
    pen.fill();
    if (yaw != null) this.arrow(x, y, yaw, tolerance + 18 * this.pixel, 2);
  }

  drawRobot(pen) {
    this.enter(this.moment.pose);
    this.outline(this.run.body);
    pen.fillStyle = MOODS[this.moment.mood][0];
    pen.fill();
    pen.moveTo(0, 0);
    pen.lineTo(Math.max(...this.run.body.filter((_, i) => i % 2 === 0)), 0);
    this.stroke(2);
  }
}
