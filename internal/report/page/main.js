// The cursor, and all that moves it.

function start(run) {
  const { times, items } = run.moments;
  const slider = byId("slider");
  let time = 0;
  let playedAt = null; // when the last frame was played, or null if paused
  let requested = false;

  const index = () => Math.max(0, indexAt(run.moments, time));
  const redraw = () => {
    if (!requested) requestAnimationFrame(frame);
    requested = true;
  };
  const seek = (to) => redraw((time = clamp(to, 0, run.duration)));
  const after = (when) => times[indexAt(run.moments, when) + 1] ?? run.duration; // the first moment that shows an event
  const play = (on) => {
    if (on && time >= run.duration) time = 0;
    playedAt = on ? performance.now() : null;
    byId("play").textContent = on ? "Pause" : "Play";
    redraw();
  };
  const map = new MapView(run, redraw);
  const plots = new Plots(run, seek, redraw);

  function frame() {
    requested = false;
    if (playedAt !== null) {
      const now = performance.now();
      seek(time + ((now - playedAt) / 1000) * byId("rate").value);
      playedAt = now;
      if (time >= run.duration) play(false);
    }
    const at = index();
    const [, doing, reasons] = items[at].why.match(/^([^:]*)(.*)$/s);
    byId("why").replaceChildren();
    const sentence = element("span", byId("why"));
    element("b", sentence, doing);
    sentence.append(reasons);
    byId("why").style.borderLeftColor = MOODS[items[at].mood][0];
    byId("clock").value = `${clockText(times[at], 2, plots.long)} / ${clockText(run.duration, 1, plots.long)}`;
    slider.value = at;
    slider.ariaValueText = byId("clock").value;
    map.draw(at);
    plots.draw(at);
  }

  function repaint() {
    readTheme();
    plots.stale = true;
    plots.drawTimeLine();
    redraw();
  }

  // An address that ends in #t=12.5 opens at that time.
  const followLink = () => seek(Number(location.hash.match(/^#t=(\d+\.?\d*)/)?.[1] ?? (run.openAt && after(run.openAt))));

  slider.max = times.length - 1;
  slider.oninput = () => seek(times[slider.value]);
  byId("play").onclick = () => play(playedAt === null);
  for (const [colour, name] of Object.values(MOODS)) element("span", byId("key"), swatch(colour), name);
  for (const event of run.events) {
    const button = element("button", element("li", byId("events")));
    element("time", button, clockText(event.time, 1, plots.long));
    element("span", button, event.text).className = event.bad ? "failed" : "";
    button.onclick = () => seek(after(event.time));
  }
  document.onkeydown = (event) => {
    const step = (by) => seek(event.shiftKey ? time + by : times[clamp(index() + by, 0, times.length - 1)]);
    const act = {
      " ": () => play(playedAt === null),
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      Home: () => seek(0),
      End: () => seek(run.duration),
      f: () => byId("follow").click(),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey || event.target === byId("rate")) return;
    event.preventDefault();
    act();
  };
  window.onhashchange = followLink;
  matchMedia("(prefers-color-scheme: dark)").onchange = repaint;
  const sizes = new ResizeObserver(repaint);
  for (const canvas of document.querySelectorAll("canvas")) sizes.observe(canvas);
  repaint();
  followLink();
}

loadRun()
  .then(start)
  .catch((error) => {
    byId("why").textContent = `This page cannot be shown (${error.message}). It needs the whole file, and a browser from mid-2024 or later.`;
    throw error;
  });
