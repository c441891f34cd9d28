// The plots and the time line. Curves are drawn once for a size and a stretch of time; a move of the cursor only
// copies them.

const PLOT_LEFT = 28;
const PLOT_TOP = 7;
const MOST_SAVED = 10; // seconds that are plotted, since a collision is priced in hundreds
const LIVE_SPAN = 30; // seconds that a live page's plots show at first

const isLong = (run) => !run.live && run.moments.times.at(-1) > 600;

function clockText(seconds, decimals, run) {
  if (!isLong(run)) return `${seconds.toFixed(decimals)} s`;
  const rounded = +seconds.toFixed(decimals);
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0")}`;
}

function plotsOf(run) {
  const value = (name) => (moment) => moment.values[VALUES[name]];
  const each = (read) => run.behaviours.map((name, i) => [name, behaviourColour(i), (moment) => (moment.weights ? (read(moment, i) ?? 0) : null)]);
  const weights = [
    { title: "Weights", stacked: true, least: 1, curves: each((moment, i) => moment.weights[i]) },
    { title: "Confidence", least: 1, curves: [["observability", "#009e73", value("observability")], ["controllability", "#8a6bd1", value("controllability")]] },
  ];
  const saved = (moment, i) => clamp(moment.route?.[i] - moment.chosen?.[i], 0, MOST_SAVED) || 0;
  const motion = [
    { title: "Speed, m/s", least: run.maxSpeed, curves: [["asked", "#e69f00", value("asked")], ["sent", "#2f6fd6", value("sent")], ["measured", "#7d8898", value("speed")]] },
    { title: "Clearance, m", least: 0.5, curves: [["nearest obstacle", "#e5484d", value("clearance")]] },
  ];
  if (!run.behaviours.length) return { "plain-plots": motion, "fdes-plots": [] };
  if (!run.priced) return { "plain-plots": [...weights, ...motion], "fdes-plots": [] };
  return { "plain-plots": [{ title: "Extra price of keeping to the route, s", stacked: true, keyless: true, least: 1, curves: each(saved) }, ...motion], "fdes-plots": weights };
}

class Plots {
  plots = [];
  from = 0;
  span = null; // all of a report, until it is zoomed

  constructor(run, goTo, redraw) {
    Object.assign(this, { run, goTo, redraw });
    onKeys(byId("plots"), zoomKeys((factor) => this.zoom(factor, this.time), () => this.showAll()));
  }

  get end() {
    return this.run.moments.times.at(-1);
  }

  build() {
    this.built = this.run.behaviours.join();
    this.plots = [];
    for (const [id, plots] of Object.entries(plotsOf(this.run))) {
      byId(id).replaceChildren();
      for (const plot of plots) this.add(byId(id), { ...plot, axis: plot === plots.at(-1) });
    }
    byId("fdes").hidden = !byId("fdes-plots").children.length;
  }

  add(parent, plot) {
    const figure = element("figure", parent);
    const caption = element("figcaption", figure);
    element("b", caption, plot.title);
    plot.curves = plot.curves.map(([name, colour, read]) => {
      return { colour, read, output: plot.keyless ? null : Object.assign(element("output", element("span", caption, swatch(colour), name)), { ariaLive: "off" }) };
    });
    plot.canvas = element("canvas", element("div", figure));
    plot.drawn = document.createElement("canvas");
    const timeAt = ([x]) => this.from + clamp((x - PLOT_LEFT) / (plot.canvas.clientWidth - PLOT_LEFT), 0, 1) * this.span;
    onGestures(plot.canvas, {
      tap: (at) => this.goTo(timeAt(at)),
      drag: (from, last, at) => this.goTo(timeAt(at)),
      zoom: (factor, at) => this.zoom(factor, timeAt(at)),
    });
    plot.canvas.ondblclick = () => this.showAll();
    this.plots.push(plot);
  }

  showAll() {
    this.show(0, this.run.live ? LIVE_SPAN : this.end);
    this.redraw();
  }

  zoom(factor, about) {
    const span = clamp(this.span / factor, Math.min(1, this.end), this.run.live ? HISTORY : this.end);
    this.show(about - ((about - this.from) * span) / this.span, span);
    this.redraw();
  }

  show(from, span) {
    this.span = Math.max(span, 0.001);
    this.from = Math.min(Math.max(from, this.run.moments.times[0]), this.end - span);
    this.stale = true;
  }

  draw(index, stale) {
    if (this.built !== this.run.behaviours.join()) this.build();
    if (this.span === null) this.showAll();
    const [time, moment] = [this.run.moments.times[index], this.run.moments.items[index]];
    if (time !== this.time && (time < this.from || time > this.from + this.span + 1e-6)) this.show(time - this.span / 5, this.span);
    this.time = time;
    for (const { read, output } of this.plots.flatMap((plot) => plot.curves)) {
      if (output) setText(output, read(moment)?.toFixed(2) ?? "–");
    }
    for (const plot of this.plots.filter(({ canvas }) => byId("fdes").open || !byId("fdes").contains(canvas))) {
      const { clientWidth: width, clientHeight: height } = plot.canvas;
      if (stale || this.stale) this.drawCurves(plot, blank(plot.drawn, width, height), width, height);
      const pen = blank(plot.canvas);
      pen.drawImage(plot.drawn, 0, 0, width, height);
      pen.fillStyle = theme.ink;
      const x = PLOT_LEFT + ((time - this.from) / this.span) * (width - PLOT_LEFT);
      if (x >= PLOT_LEFT) pen.fillRect(Math.min(x, width - 1) - 0.75, 0, 1.5, height - (plot.axis ? 16 : 0));
    }
    this.stale = false;
  }

  // The moments in view, in runs that share a column of pixels.
  columns(width) {
    const { times } = this.run.moments;
    const runs = [];
    const last = Math.min(times.length - 1, indexAt(this.run.moments, this.from + this.span) + 1);
    for (let i = Math.max(0, indexAt(this.run.moments, this.from)); i <= last; i++) {
      const x = PLOT_LEFT + ((times[i] - this.from) / this.span) * (width - PLOT_LEFT);
      if (runs.length && x - runs.at(-1).x < 1) runs.at(-1).end = i + 1;
      else runs.push({ x, start: i, end: i + 1 });
    }
    return runs;
  }

  drawCurves(plot, pen, width, height) {
    const columns = this.columns(width);
    let [low, high] = [0, plot.least];
    const digests = plot.curves.map(({ read }) => columns.map(({ start, end }) => digest(this.run.moments.items, read, start, end)));
    digests.forEach((curve, i) =>
      curve.forEach((d, column) => {
        d.base = plot.stacked && i ? digests[i - 1][column].base + digests[i - 1][column].mean : 0;
        if (d.count) [low, high] = [Math.min(low, d.least), Math.max(high, plot.stacked ? d.base + d.mean - 0.01 : d.most)];
      }),
    );
    const bottom = height - (plot.axis ? 20 : 6);
    const y = (value) => bottom - ((value - low) / (high - low)) * (bottom - PLOT_TOP);
    this.drawAxes(plot, pen, width, bottom, y, low, high);
    pen.rect(PLOT_LEFT, 0, width, height);
    pen.clip();
    digests.forEach((curve, i) => {
      pen.fillStyle = pen.strokeStyle = plot.curves[i].colour;
      pen.beginPath();
      curve.forEach((d, column) => {
        const { x } = columns[column];
        if (!d.count) return;
        if (plot.stacked) return pen.rect(x, y(d.base), (columns[column + 1]?.x ?? width) - x, y(d.base + d.mean) - y(d.base));
        pen[curve[column - 1]?.count ? "lineTo" : "moveTo"](x, y(d.least)); // both ends, so that no spike is lost
        pen.lineTo(x, y(d.most));
      });
      pen.lineWidth = 1.5;
      pen.globalAlpha = plot.stacked ? 0.8 : 1;
      if (plot.stacked) pen.fill();
      else pen.stroke();
    });
  }

  drawAxes(plot, pen, width, bottom, y, low, high) {
    const rule = (...box) => {
      pen.fillStyle = theme.rule;
      pen.fillRect(...box);
      pen.fillStyle = theme.faint;
    };
    const step = roundStep((high - low) / 1.95);
    pen.textAlign = "right";
    for (let i = Math.ceil(low / step); i * step <= high + 1e-9; i++) {
      rule(PLOT_LEFT, y(i * step), width, 1);
      pen.fillText(+(i * step).toPrecision(3), PLOT_LEFT - 5, y(i * step) + 4);
    }
    // A live page counts back from the present.
    const [wanted, long, zero] = [this.span / 3, isLong(this.run), this.run.live ? this.end : 0];
    const gap = long && wanted >= 60 ? 60 * roundStep(wanted / 60) : long && wanted >= 30 ? 30 : roundStep(wanted);
    pen.textAlign = "center";
    for (let i = Math.ceil((this.from - zero) / gap - 1e-6); zero + i * gap <= this.from + this.span; i++) {
      const x = PLOT_LEFT + ((zero + i * gap - this.from) / this.span) * (width - PLOT_LEFT);
      rule(x, PLOT_TOP, 1, bottom - PLOT_TOP);
      if (plot.axis && x < width - 16) pen.fillText(clockText(i * gap, gap < 1 ? 1 : 0, this.run), x, bottom + 15);
    }
  }
}

function digest(moments, read, start, end) {
  const d = { least: Infinity, most: -Infinity, mean: 0, count: 0 };
  for (let i = start; i < end; i++) {
    const value = read(moments[i]);
    if (value === null) continue;
    d.least = Math.min(d.least, value);
    d.most = Math.max(d.most, value);
    d.mean += (value - d.mean) / ++d.count;
  }
  return d;
}

// Where moments share a pixel, a failure shows above all.
function drawTimeLine(run) {
  const canvas = byId("moods");
  const pen = blank(canvas);
  const { items } = run.moments;
  const [inset, width, middle] = [4, canvas.clientWidth - 8, canvas.clientHeight / 2];
  for (let x = 0; x < width; x++) {
    const first = Math.floor((x / width) * items.length);
    const shared = items.slice(first, Math.max(first + 1, ((x + 1) / width) * items.length));
    pen.fillStyle = MOODS[(shared.find(({ mood }) => mood === "fault") ?? shared[0]).mood][0];
    pen.fillRect(inset + x, middle - 5, 1.5, 11);
  }
  for (const { time, bad } of run.events) {
    const index = indexAt(run.moments, time);
    pen.fillStyle = bad ? MOODS.fault[0] : theme.faint;
    if (index >= 0) pen.fill(new Path2D(`M${inset + (index / Math.max(1, items.length - 1)) * width} ${middle - 6}l-4 -7h8z`));
  }
}
