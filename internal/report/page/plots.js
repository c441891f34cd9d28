// The plots and the time line. Curves are drawn once for a size and a stretch of time; a move of the cursor only
// copies them.

const PLOT_LEFT = 34;
const PLOT_TOP = 7;

function clockText(seconds, decimals, long) {
  if (!long) return `${seconds.toFixed(decimals)} s`;
  const rounded = +seconds.toFixed(decimals);
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0")}`;
}

class Plots {
  constructor(run, seek, redraw) {
    this.run = run;
    this.long = run.duration > 600;
    this.show(0, run.duration);
    const value = (name) => (moment) => moment.values[VALUES[name]];
    const weight = (i) => (moment) => (moment.weights ? (moment.weights[i] ?? 0) : null);
    this.plots = [
      { title: "Behaviour weights", stacked: true, least: 1, curves: run.behaviours.map((name, i) => [name, behaviourColour(i), weight(i)]) },
      { title: "Confidence", least: 1, curves: [["observability", "#009e73", value("observability")], ["controllability", "#8a6bd1", value("controllability")]] },
      { title: "Speed, m/s", least: run.maxSpeed, curves: [["asked", "#e69f00", value("asked")], ["sent", "#2f6fd6", value("sent")], ["measured", "#7d8898", value("speed")]] },
      { title: "Clearance, m", least: 0.5, axis: true, curves: [["nearest obstacle", "#e5484d", value("clearance")]] },
    ];
    for (const plot of this.plots) {
      const figure = element("figure", byId("plots"));
      const caption = element("figcaption", figure);
      element("b", caption, plot.title);
      plot.curves = plot.curves.map(([name, colour, read]) => {
        const values = Float32Array.from(run.moments.items, (moment) => read(moment) ?? NaN);
        return { colour, values, output: element("output", element("span", caption, swatch(colour), name)) };
      });
      plot.canvas = element("canvas", element("div", figure));
      plot.drawn = document.createElement("canvas");
      const timeAt = (event) => this.from + ((event.offsetX - PLOT_LEFT) / (plot.canvas.clientWidth - PLOT_LEFT)) * this.span;
      onDrag(plot.canvas, (event) => seek(clamp(timeAt(event), this.from, this.from + this.span)));
      onZoom(plot.canvas, (factor, event) => {
        const span = clamp(this.span / factor, Math.min(1, run.duration), run.duration);
        redraw(this.show(timeAt(event) - ((timeAt(event) - this.from) * span) / this.span, span));
      });
      plot.canvas.ondblclick = () => redraw(this.show(0, run.duration));
    }
  }

  show(from, span) {
    this.span = Math.max(span, 0.001);
    this.from = clamp(from, 0, this.run.duration - span);
    this.stale = true;
  }

  draw(index) {
    const time = this.run.moments.times[index];
    if (index !== this.index && (time < this.from || time > this.from + this.span + 1e-6)) this.show(time - this.span / 5, this.span);
    this.index = index;
    for (const plot of this.plots) {
      for (const { values, output } of plot.curves) output.value = isNaN(values[index]) ? "–" : values[index].toFixed(2);
    }
    for (const plot of this.plots) {
      const { clientWidth: width, clientHeight: height } = plot.canvas;
      if (this.stale) this.drawCurves(plot, blank(plot.drawn, width, height), width, height);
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
    const digests = plot.curves.map(({ values }) => columns.map(({ start, end }) => digest(values, start, end)));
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
    const step = roundStep((high - low) / 2);
    pen.textAlign = "right";
    for (let i = Math.ceil(low / step); i * step <= high + 1e-9; i++) {
      rule(PLOT_LEFT, y(i * step), width, 1);
      pen.fillText(+(i * step).toPrecision(3), PLOT_LEFT - 5, y(i * step) + 4);
    }
    const wanted = this.span / 4;
    const gap = this.long && wanted >= 60 ? 60 * roundStep(wanted / 60) : this.long && wanted >= 30 ? 30 : roundStep(wanted);
    pen.textAlign = "center";
    for (let i = Math.ceil(this.from / gap); i * gap <= this.from + this.span; i++) {
      const x = PLOT_LEFT + ((i * gap - this.from) / this.span) * (width - PLOT_LEFT);
      rule(x, PLOT_TOP, 1, bottom - PLOT_TOP);
      if (plot.axis && x < width - 16) pen.fillText(clockText(i * gap, gap < 1 ? 1 : 0, this.long), x, bottom + 15);
    }
  }

  // Where moments share a pixel, a fault shows above all.
  drawTimeLine() {
    const canvas = byId("moods");
    const pen = blank(canvas);
    const { items } = this.run.moments;
    const [inset, width] = [4, canvas.clientWidth - 8];
    const place = (index) => inset + (index / Math.max(1, items.length - 1)) * width;
    for (let x = 0; x < width; x++) {
      const first = Math.floor((x / width) * (items.length - 1));
      const moods = items.slice(first, Math.max(first + 1, ((x + 1) / width) * (items.length - 1))).map((moment) => moment.mood);
      pen.fillStyle = MOODS[moods.includes("fault") ? "fault" : moods[0]][0];
      pen.fillRect(inset + x, 10, 1.5, 12);
    }
    for (const { time, bad } of this.run.events) {
      const x = place(indexAt(this.run.moments, time));
      pen.fillStyle = bad ? MOODS.fault[0] : theme.faint;
      pen.fill(new Path2D(`M${x} 9l-4 -7h8z`));
    }
  }
}

function digest(values, start, end) {
  const d = { least: Infinity, most: -Infinity, mean: 0, count: 0 };
  for (let i = start; i < end; i++) {
    if (isNaN(values[i])) continue;
    d.least = Math.min(d.least, values[i]);
    d.most = Math.max(d.most, values[i]);
    d.mean += (values[i] - d.mean) / ++d.count;
  }
  return d;
}
