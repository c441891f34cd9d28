// A live page, whose run grows by what the robot streams. The stream is open only while the page can be seen.

const HISTORY = 300; // seconds that can be looked back on
const SILENCE = 1500; // ms without a moment, after which the connection counts as lost
const GIVE_UP = 5000; // ms without a byte, after which another is made
const SERIES = ["moments", "readings", "choices", "routes", "roadmaps", "maps", "zones", "offsets"];

class Connection {
  run = { live: true, body: [], behaviours: [], obstacles: [], site: { items: [], barred: {} }, timeOfDay: (time) => this.timeOfDay(time) };
  stream = null; // its AbortController
  heardAt = performance.now(); // the latest moment, or the start of the wait for the first
  fresh = true; // nothing has come on this stream yet
  broken = false; // the last one ended by itself
  refusal = "";
  behind = 0;

  constructor() {
    this.forget();
    this.page = new Page(this.run);
    this.tools = new Tools(this.page);
    document.onvisibilitychange = () => {
      this.stream?.abort();
      this.heardAt = performance.now();
      this.fresh = true;
      this.watch();
    };
    setInterval(() => this.watch(), 250);
    this.watch();
  }

  forget() {
    for (const name of SERIES) this.run[name] = { times: [], items: [] };
    Object.assign(this.run, { cells: [], events: [] });
  }

  timeOfDay(time) {
    return new Date(this.dayOffset + 1000 * time).toLocaleTimeString([], { hourCycle: "h23" });
  }

  watch() {
    if (document.hidden) return;
    const now = performance.now();
    if (this.stream && now - this.readAt > GIVE_UP) this.stream.abort();
    if (!this.stream && !(now < this.retryAt)) this.connect();
    const silence = now - this.heardAt;
    const lost = this.broken || silence > SILENCE;
    const cause = this.refusal || "the robot may still be moving. Trying again…";
    const [state, style] = lost ? ["connection lost", "failed"]
      : this.fresh ? ["connecting…", ""]
      : this.behind > 0.5 ? [`${this.behind.toFixed(1)} s behind`, "doubtful"]
      : this.page.playedAt === null ? ["looking back; the robot goes on", "doubtful"]
      : ["live", "passed"];
    setText(byId("verdict"), state);
    byId("verdict").className = style;
    document.body.classList.toggle("lost", lost);
    byId("send").disabled = lost || this.fresh; // but cancelling is always worth a try
    const notice = lost ? `no word from the robot for ${Math.ceil(silence / 1000)} s: ${cause}` : null;
    if (notice !== this.page.notice) this.page.redraw((this.page.notice = notice));
  }

  async connect() {
    this.stream = new AbortController();
    this.readAt = performance.now();
    this.fresh = true;
    try {
      const response = await fetch(`stream${location.search}`, { signal: this.stream.signal });
      this.refusal = response.ok ? "" : await response.text();
      if (response.ok) await this.read(response.body.pipeThrough(new TextDecoderStream()).getReader());
    } catch {
      this.refusal = ""; // the network has failed, which watch shows
    }
    this.broken ||= !this.stream.signal.aborted;
    this.retryAt = performance.now() + (this.refusal ? 5000 : this.broken ? 1000 : 0);
    this.stream = null;
  }

  async read(reader) {
    let parts = {}; // that have come since the last moment
    for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
      this.readAt = performance.now();
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const line of lines) {
        Object.assign(parts, JSON.parse(line));
        if (!parts.now) continue;
        queueMicrotask(this.take.bind(this, parts)); // apart, so that a fault there is not taken for the network's
        parts = {};
      }
    }
  }

  take({ now, setup, site, cells, events, map, zones, route }) {
    const { run, page } = this;
    if (this.fresh) this.begin(now);
    this.time(now);
    Object.assign(run, setup, { behaviours: now.behaviours });
    const news = { moments: now.moment, readings: now.reading, choices: now.choice, routes: route, maps: map, zones };
    for (const [name, item] of Object.entries(news)) {
      const series = run[name];
      if (item !== undefined) {
        series.times.push(now.time);
        series.items.push(item);
      }
      const old = Math.max(indexAt(series, now.time - HISTORY), name === "maps" ? series.times.length - 1 : 0);
      series.times.splice(0, old);
      series.items.splice(0, old);
    }
    run.maps.times.fill(0); // only the latest is kept, and stands for the past too
    if (cells) {
      run.cells = [];
      eachPoint(cells, (x, y) => run.cells.push(x, y, 0, null));
    }
    if (site) this.tools.showSite((run.site = site));
    if (events) showEvents(Object.assign(run, { events }), (time) => page.showEvent(time));
    stretch(page.map.extent, now.moment.pose);
    page.repaint();
    this.watch();
  }

  // It may be another robot by now, or the same one started again.
  begin(now) {
    this.forget();
    this.page.map.extent = emptyBox();
    this.page.play(true);
    this.dayOffset = Date.now() - 1000 * now.time;
    this.leastLag = Infinity;
    this.fresh = this.broken = false;
  }

  // The two clocks need not agree, so a moment is as late as it took longer than the quickest. That is let drift as they may.
  time(now) {
    const DRIFT = 0.001;
    const arrived = performance.now();
    const lag = arrived - now.stamp;
    this.leastLag = Math.min(lag, this.leastLag + DRIFT * (arrived - this.heardAt));
    this.behind = (lag - this.leastLag) / 1000;
    this.heardAt = arrived;
  }
}

const connection = new Connection();
