// The words and figures beside the map.

// The first words are what the robot does, and the rest is why. The comma within a place parts nothing.
function showSentence(text, colour) {
  const why = byId("why");
  why.style.borderLeftColor = colour;
  if (why.textContent === text) return;
  const [, doing, reasons] = text.match(/^(.*?)((?:[:,] (?![-\d.]+\))| to | for | while ).*)?$/s);
  why.replaceChildren();
  const sentence = element("span", why);
  element("b", sentence, doing);
  sentence.append(reasons ?? "");
}

// Each behaviour's price of what was chosen, and of keeping to the route. The sentence comes from their difference.
function showPrices(run, moment) {
  byId("prices").hidden = !run.priced || !run.behaviours.length;
  const { chosen = [], route = [], decisive } = moment;
  const sum = (prices) => (prices.length ? prices.reduce((total, price) => total + price, 0) : undefined);
  const row = (parent, name, ...figures) => {
    const made = element("tr", parent);
    element("td", made, ...name);
    for (const figure of figures) element("td", made, figure?.toFixed?.(2) ?? figure ?? "–").className = "figure";
    return made;
  };
  for (const id of ["bars", "parts", "totals"]) byId(id).replaceChildren();
  run.behaviours.forEach((name, i) => {
    row(byId("parts"), [swatch(behaviourColour(i)), name], chosen[i], route[i]).className = name === decisive ? "decisive" : "";
  });
  row(byId("totals"), ["in all"], sum(chosen), sum(route));
  setText(byId("otherwise"), moment.otherwise ? `Otherwise ${moment.otherwise}.` : chosen.length ? "No price has changed its way." : "It is choosing nothing now.");
  const longest = Math.max(1, sum(chosen) ?? 0, sum(route) ?? 0);
  for (const [name, prices] of [["chosen", chosen], ["the route", route]]) {
    element("span", byId("bars"), name);
    const bar = element("div", byId("bars"));
    prices.forEach((price, i) => Object.assign(element("span", bar).style, { width: `${(100 * price) / longest}%`, background: behaviourColour(i) }));
  }
}

// A live page has the latest first. An event that is still listed keeps its button, which may have the focus.
function showEvents(run, go) {
  const list = byId("events");
  const rows = new Map([...list.children].map((row) => [row.key, row]));
  for (const event of run.events) {
    const key = `${event.time} ${event.text}`;
    if (rows.delete(key)) continue;
    const row = Object.assign(document.createElement("li"), { key });
    const button = element("button", row);
    element("time", button, run.live ? run.timeOfDay(event.time) : clockText(event.time, 1, run));
    element("span", button, event.text).className = event.bad ? "failed" : "";
    button.onclick = () => go(event.time);
    list[run.live ? "prepend" : "append"](row);
  }
  for (const row of rows.values()) row.remove();
}
