// The cursor, and all that moves it. On a live page, playing means staying at the latest moment.

class Page {
  time = 0;
  playedAt = null; // when the last frame was played, or null if paused
  requested = false;
  notice = null; // that stands in the sentence's place

  constructor(run) {
    byId("plain").remove();
    document.querySelector("main").hidden = false;
    this.run = run;
    this.map = new MapView(run, this.redraw);
    this.plots = new Plots(run, (time) => this.goTo(time), this.redraw);
    for (const [colour, name] of Object.values(MOODS)) element("span", byId("key"), swatch(colour), name);

    const toggle = () => this.play(this.playedAt === null);
    const step = (by) => (event) => {
      const { times } = run.moments;
      this.goTo(event.shiftKey ? this.time + by : times[clamp(this.index + by, 0, times.length - 1)]);
    };
    byId("play").onclick = toggle;
    byId("slider").oninput = () => this.goTo(run.moments.times[byId("slider").value]);
    onKeys(document, { " ": toggle, ArrowLeft: step(-1), ArrowRight: step(1), Home: () => this.goTo(0), End: () => this.goTo(Infinity) });
    matchMedia("(prefers-color-scheme: dark)").onchange = this.repaint;
    const sizes = new ResizeObserver(this.repaint);
    for (const id of ["map", "moods", "plots"]) sizes.observe(byId(id));
    this.play(Boolean(run.live));
  }

  get index() {
    return Math.max(0, indexAt(this.run.moments, this.time));
  }

  get end() {
    return this.run.moments.times.at(-1) ?? 0;
  }

  redraw = () => {
    if (!this.requested) requestAnimationFrame(() => this.frame());
    this.requested = true;
  };

  // For a change in more than the cursor.
  repaint = () => {
    this.stale = true;
    this.redraw();
  };

  goTo(time) {
    if (this.run.live) this.play(time === Infinity);
    this.time = clamp(time, 0, this.end);
    this.redraw();
  }

  // Goes to the first moment that shows an event, and brings that into view.
  showEvent(time) {
    const { times, items } = this.run.moments;
    this.goTo(times[indexAt(this.run.moments, time - 0.001) + 1] ?? this.end);
    const moment = items[this.index];
    if (moment && !(this.map.shows(moment.pose) && this.map.shows(moment.mark))) this.map.closeUp(moment);
  }

  play(on) {
    if (on && !this.run.live && this.time >= this.end) this.time = 0;
    this.playedAt = on ? performance.now() : null;
    byId("play").textContent = on ? "Pause" : this.run.live ? "Go live" : "Play";
    document.body.classList.toggle("past", Boolean(this.run.live) && !on);
    this.redraw();
  }

  advance() {
    const now = performance.now();
    if (this.run.live) {
      this.time = this.end;
      return;
    }
    this.goTo(this.time + ((now - this.playedAt) / 1000) * byId("rate").value);
    this.playedAt = now;
    if (this.time >= this.end) this.play(false);
  }

  frame() {
    this.requested = false;
    if (this.playedAt !== null) this.advance();
    const { run, index, end } = this;
    const [time, moment] = [run.moments.times[index], run.moments.items[index]];
    showSentence(this.notice ?? moment?.why ?? "", MOODS[moment?.mood ?? "idle"][0]);
    if (!moment) return;
    if (this.stale) readTheme();
    this.map.draw(index);
    this.plots.draw(index, this.stale);
    if (this.stale) drawTimeLine(run);
    this.stale = false;
    showPrices(run, moment);
    const past = this.notice ? "last heard" : this.playedAt === null ? `${(end - time).toFixed(1)} s ago` : "now";
    const clock = run.live ? past : `${clockText(time, 2, run)} / ${clockText(end, 1, run)}`;
    setText(byId("clock"), clock);
    Object.assign(byId("slider"), { max: run.moments.times.length - 1, value: index, ariaValueText: clock });
  }
}
