// A report, whose run is packed into the page.

async function openReport() {
  byId("excuse").textContent = "Loading…";
  const packed = bytesOf(byId("data").textContent.replaceAll("-", "+").replaceAll("_", "/"));
  const run = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  byId("data").remove();
  const page = new Page(run);
  for (const moment of run.moments.items) stretch(page.map.extent, moment.pose);
  showEvents(run, (time) => page.showEvent(time));
  byId("failure")?.addEventListener("click", () => page.showEvent(run.openAt));

  // An address that ends in #t=12.5 opens at that time.
  const linked = () => location.hash.match(/^#t=(\d+\.?\d*)/)?.[1];
  window.onhashchange = () => page.goTo(Number(linked() ?? page.time));
  page.goTo(Number(linked() ?? run.moments.times[indexAt(run.moments, run.openAt - 0.001) + 1] ?? Infinity));
  if (run.closeUp) page.map.closeUp(run.moments.items[page.index]);
  if (page.time >= page.end) byId("events").scrollTop = byId("events").scrollHeight;
  page.repaint();
}

openReport().catch((error) => {
  const excuse = byId("excuse") ?? byId("why");
  excuse.textContent = `This page cannot be shown (${error.message}). It needs the whole file, and a browser from mid-2024 or later.`;
  throw error;
});
