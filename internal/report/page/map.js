// The map's camera, and its key. What is on it is in layers.js.

class MapView {
  centre = [0, 0];
  scale = 50; // pixels to the metre
  framing = () => this.everything(); // gives the box to keep in view, until the user moves the map
  following = false;
  editor = null; // that taps and drags are offered to, on a live page
  extent = emptyBox(); // of where the robot has been
  layers = LAYERS.map((layer) => ({ shown: true, ...layer }));

  constructor(run, redraw) {
    Object.assign(this, { run, redraw, canvas: byId("map") });
    for (const layer of this.layers.filter(({ name }) => name)) {
      layer.button = element("button", byId("layers"), swatch(layer.colour, layer.sign), layer.name);
      layer.button.hidden = true;
      layer.button.ariaPressed = layer.shown;
      layer.button.onclick = () => redraw((layer.button.ariaPressed = layer.shown = !layer.shown));
    }
    onGestures(this.canvas, {
      tap: (at) => this.editor?.tap(this.placeAt(at)),
      drag: (from, last, at) => this.editor?.drag(this.placeAt(from), this.placeAt(at)) || this.move(1, last, at),
      drop: () => this.editor?.drop(),
      zoom: (factor, last, at) => this.move(factor, last, at),
    });
    const zoom = (factor) => this.move(factor, this.middle, this.middle);
    const pan = (right, down) => (event) => {
      const by = event.shiftKey ? 8 : 48;
      this.move(1, [right * by, down * by], [0, 0]);
    };
    const fit = () => this.keep(() => this.everything());
    const follow = () => this.follow(!this.following);
    onKeys(this.canvas, { ArrowLeft: pan(-1, 0), ArrowRight: pan(1, 0), ArrowUp: pan(0, -1), ArrowDown: pan(0, 1) });
    onKeys(document, { ...zoomKeys(zoom, fit), f: follow });
    byId("nearer").onclick = () => zoom(1.5);
    byId("farther").onclick = () => zoom(1 / 1.5);
    byId("fit").onclick = fit;
    byId("follow").onclick = follow;
    this.canvas.onfocus = this.canvas.onblur = redraw;
  }

  get middle() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  placeAt([right, down]) {
    return [this.centre[0] + (right - this.middle[0]) / this.scale, this.centre[1] - (down - this.middle[1]) / this.scale];
  }

  pixelAt([x, y]) {
    return [this.middle[0] + (x - this.centre[0]) * this.scale, this.middle[1] - (y - this.centre[1]) * this.scale];
  }

  // Magnifies, and takes what was at one pixel to another. Only a move aside stops following the robot.
  move(factor, from, to) {
    const held = this.placeAt(from);
    this.scale = clamp(this.scale * factor, 0.05, 2000);
    const there = this.placeAt(to);
    this.centre = [this.centre[0] + held[0] - there[0], this.centre[1] + held[1] - there[1]];
    this.keep(null, this.following && factor !== 1);
  }

  keep(framing, following = false) {
    this.framing = framing;
    byId("follow").ariaPressed = this.following = following;
    this.redraw();
  }

  follow(on) {
    if (on) this.scale = Math.max(this.scale, Math.min(...this.middle) / 5);
    this.keep(null, on);
  }

  // All of the run, and of the map too unless a report's run would be lost on it.
  everything() {
    const driven = [...this.extent];
    stretch(driven, this.run.moments.items.at(-1)?.goal);
    const whole = [...driven];
    const floor = this.run.maps.items?.at(-1)?.known ?? [];
    for (let i = 0; i < floor.length; i += 2) stretch(whole, floor.slice(i, i + 2));
    const run = widened(driven, this.run.live ? 4 : 1.5);
    if (!floor.length) return run;
    return this.run.live || this.scaleFor(whole) > this.scaleFor(run) / 2 ? widened(whole, 0.5) : run;
  }

  around(places) {
    const box = emptyBox();
    for (const place of places) stretch(box, place);
    return box[0] > box[2] ? this.everything() : widened(box, 3.5);
  }

  // Frames the robot and what its sentence names, until it has driven out of view. Then it is followed.
  closeUp({ pose, mark }) {
    this.keep((moment) => (this.shows(moment.pose) || moment.pose === pose ? this.around([pose, mark]) : this.follow(true)));
  }

  shows(place) {
    return !known(place) || this.pixelAt(place).every((at, axis) => at >= 0 && at <= 2 * this.middle[axis]);
  }

  scaleFor([left, bottom, right, top]) {
    return Math.max(0.05, Math.min(this.canvas.clientWidth / (right - left), this.canvas.clientHeight / (top - bottom)));
  }

  aim(moment) {
    if (this.editor?.drawing) return; // the map holds still under a finger
    const box = this.framing?.(moment);
    if (this.following && known(moment.pose)) this.centre = moment.pose.slice(0, 2);
    if (box) [this.centre, this.scale] = [[(box[0] + box[2]) / 2, (box[1] + box[3]) / 2], this.scaleFor(box)];
  }

  draw(index) {
    const { run } = this;
    const [time, moment] = [run.moments.times[index], run.moments.items[index]];
    this.aim(moment);
    const pen = blank(this.canvas);
    const sheet = new Sheet(pen, this);
    const at = { run, index, time, moment };
    for (const layer of this.layers) {
      if (layer.button?.hidden && layer.has(at)) layer.button.hidden = false;
      if (layer.shown) sheet.paint(layer.colour, () => layer.draw(sheet, at));
    }
    sheet.drawLabels();
    if (this.editor) sheet.paint(theme.ink, () => this.editor.draw(sheet));

    const [x, y, yaw] = moment.pose;
    const age = time - run.readings.times[indexAt(run.readings, time)];
    const where = known(moment.pose) ? `x ${x.toFixed(2)}, y ${y.toFixed(2)}, ${degreesOf(yaw)}°` : "the robot's pose is not known";
    setText(byId("where"), `${where} · grid ${+sheet.gridStep.toPrecision(1)} m${age > 0.25 ? ` · readings ${age.toFixed(1)} s old` : ""}`);
  }
}

const degreesOf = (radians) => Math.round((radians * 180) / Math.PI);

// A box is [left, bottom, right, top].
const emptyBox = () => [Infinity, Infinity, -Infinity, -Infinity];

function stretch(box, place) {
  if (!known(place)) return;
  for (const axis of [0, 1]) {
    box[axis] = Math.min(box[axis], place[axis]);
    box[axis + 2] = Math.max(box[axis + 2], place[axis]);
  }
}

const widened = (box, by) => (box[0] > box[2] ? [0, 0, 0, 0] : box).map((side, i) => side + (i < 2 ? -by : by));
