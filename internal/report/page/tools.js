// A live page's orders. Each begins as a draft on the map and in a form, and nothing is sent until that is confirmed.

const TOOLS = {
  goal: { verb: "Go", colour: GOAL_COLOUR, hint: "Press where to go. Drag to give a heading." },
  pose: { verb: "Set pose", colour: "#2f6fd6", hint: "Press where the robot is, and drag the way that it faces." },
  place: { verb: "Save", colour: ITEM_COLOURS.places, barredAs: "draw", hint: "Press the place. Drag to give a heading." },
  zone: { verb: "Save", colour: ITEM_COLOURS.keep_out, barredAs: "draw", hint: "Press each corner in turn. With no limit, the robot keeps out." },
};
const KINDS = { keep_out: "keep out", docks: "dock", routes: "route" };

class Tools {
  drawing = null; // the name of the tool in use
  corners = [];

  constructor(page) {
    Object.assign(this, { page, map: page.map, form: byId("draft") });
    this.map.editor = this;
    for (const tool in TOOLS) byId(tool).onclick = (event) => this.choose(tool === this.drawing ? null : tool, event.detail === 0);
    byId("save").onclick = () => this.allowed("save") && this.order({ do: "save" });
    byId("cancel").onclick = () => this.order({ do: "cancel" });
    byId("dismiss").onclick = () => this.choose(null);
    byId("undo").onclick = () => page.redraw(this.corners.pop());
    byId("said").onclick = () => (byId("said").hidden = true);
    this.form.oninput = page.redraw;
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.send();
    };
    onKeys(this.map.canvas, { Enter: () => this.tap(this.map.centre, true) });
    onKeys(document, { Escape: () => this.choose(null), c: () => byId("cancel").click() });
  }

  // Why a tool cannot be used, if it cannot.
  barred(tool) {
    return this.page.run.site.barred[TOOLS[tool]?.barredAs ?? tool];
  }

  allowed(tool) {
    if (this.barred(tool)) this.say(this.barred(tool), false);
    return !this.barred(tool);
  }

  choose(tool, byKeyboard = false) {
    if (tool && !this.allowed(tool)) return;
    const hadFocus = this.form.contains(document.activeElement);
    this.drawing = tool;
    this.corners = [];
    this.form.reset();
    this.form.hidden = !tool;
    this.map.canvas.classList.toggle("drawing", Boolean(tool));
    for (const name in TOOLS) byId(name).ariaPressed = name === tool;
    if (tool) {
      for (const field of this.form.querySelectorAll("[data-for]")) {
        field.hidden = !field.dataset.for.includes(tool);
        (field.control ?? field).disabled = field.hidden; // or the form would insist on it
      }
      Object.assign(byId("heading"), { required: tool === "pose", placeholder: tool === "pose" ? "" : "any" });
      byId("hint").textContent = TOOLS[tool].hint;
      byId("send").textContent = TOOLS[tool].verb;
      byId("said").hidden = true;
      this.page.play(true);
    }
    if (byKeyboard || hadFocus) this.map.canvas.focus({ preventScroll: true });
    this.page.redraw();
  }

  get point() {
    const point = [byId("x").valueAsNumber, byId("y").valueAsNumber];
    return point.every(Number.isFinite) ? point : null;
  }

  get yaw() {
    return byId("heading").value === "" ? null : (byId("heading").valueAsNumber * Math.PI) / 180;
  }

  put([x, y], degrees) {
    [byId("x").value, byId("y").value, byId("heading").value] = [x.toFixed(2), y.toFixed(2), degrees];
    this.page.redraw();
  }

  // With no tool in hand, a tap drafts a goal: to the place that it is on, if there is one.
  tap(at, byKeyboard = false) {
    if (!this.drawing) this.choose("goal");
    if (this.drawing === "zone") return this.page.redraw(this.corners.push([...at]));
    if (!this.drawing) return;
    const near = ({ part, points }) => part === "places" && Math.hypot(points[0][0] - at[0], points[0][1] - at[1]) * this.map.scale < 16;
    const place = this.drawing === "goal" && this.page.run.site.items.find(near);
    this.put(place ? place.points[0] : at, place?.yaw == null ? "" : degreesOf(place.yaw));
    if (byKeyboard) byId({ goal: "send", pose: "heading", place: "name" }[this.drawing]).focus({ preventScroll: true });
    this.drop();
  }

  // Reports false for a drag that is left to move the map.
  drag(from, to) {
    if (!this.drawing || this.drawing === "zone") return false;
    this.put(from, degreesOf(Math.atan2(to[1] - from[1], to[0] - from[0])));
    return true;
  }

  // Moves the map if the form hides the draft.
  drop() {
    if (!this.drawing || !this.point) return;
    const [x, y] = this.map.pixelAt(this.point);
    const under = y - (this.form.offsetTop - 30);
    if (under > 0 && x < this.form.offsetLeft + this.form.offsetWidth + 30) this.map.move(1, [0, under], [0, 0]);
  }

  draw(sheet) {
    const { pen, pixel } = sheet;
    if (this.map.canvas.matches(":focus-visible")) {
      const [x, y] = this.map.centre;
      for (const [right, up] of [[1, 0], [0, 1]]) sheet.outline([x - 10 * pixel * right, y - 10 * pixel * up, x + 10 * pixel * right, y + 10 * pixel * up]);
      sheet.stroke(1.5);
    }
    if (!this.drawing) return;
    sheet.colour(byId("speed").valueAsNumber > 0 ? ITEM_COLOURS.speed_zones : TOOLS[this.drawing].colour);
    sheet.outline(this.corners.flat());
    sheet.fill(0.15);
    sheet.stroke(2, 1, 4);
    for (const corner of this.corners) sheet.circle(...corner, 4 * pixel);
    sheet.fill();
    pen.beginPath();
    if (this.drawing === "zone" || !this.point) return;
    const reach = Math.max(reachOf(this.page.run), 10 * pixel);
    sheet.enter([...this.point, this.yaw ?? 0]);
    if (this.yaw === null) sheet.circle(0, 0, reach);
    else sheet.outline(this.page.run.body);
    sheet.fill(0.2);
    sheet.stroke(2, 1, 4);
    if (this.yaw !== null) sheet.arrow(0, 0, 0, reach + 36 * pixel, 3);
  }

  async send() {
    const zone = this.drawing === "zone";
    if (zone && this.corners.length < 3) return this.say("press at least three corners on the map", false);
    const draft = { do: this.drawing, name: byId("name").value.trim(), points: zone ? this.corners : [this.point], yaw: this.yaw, speed: byId("speed").valueAsNumber || 0 };
    if (await this.order(draft)) this.choose(null);
  }

  async order(order) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(order), signal: AbortSignal.timeout(5000) };
    let answer;
    try {
      const response = await fetch(`order${location.search}`, request);
      answer = response.ok ? await response.json() : { done: false, said: await response.text() };
    } catch {
      answer = { done: false, said: "no answer came: the robot may not have got that" };
    }
    this.say(answer.said, answer.done);
    return answer.done;
  }

  say(text, good) {
    const said = Object.assign(byId("said"), { textContent: text, hidden: false, className: good ? "" : "refused" });
    clearTimeout(this.saying);
    this.saying = setTimeout(() => (said.hidden = true), (good ? 2000 : 6000) + 50 * text.length);
  }

  showSite({ items, barred }) {
    for (const tool of [...Object.keys(TOOLS), "save"]) {
      byId(tool).title = this.barred(tool) ?? "";
      byId(tool).classList.toggle("barred", Boolean(this.barred(tool)));
    }
    byId("site").hidden = !items.length;
    byId("items").replaceChildren();
    for (const { part, name, points, yaw, speed } of items) {
      const row = element("li", byId("items"));
      const title = element("button", row, swatch(ITEM_COLOURS[part]), `${name} `);
      element("small", title, speed ? `${speed} m/s` : (KINDS[part] ?? ""));
      title.onclick = () => points.length && this.map.keep(() => this.map.around(points));
      const button = (text, act) => Object.assign(element("button", row, text), { ariaLabel: `${text}: ${name}`, onclick: act });
      if (part === "places") button("Go", () => this.order({ do: "goal", points, yaw }));
      if (part === "docks" || part === "routes") button("Go", () => this.order({ do: "errand", name }));
      else if (!barred.draw) button("Remove", () => confirm(`Remove ${name} from the site file?`) && this.order({ do: "remove", part, name }));
    }
  }
}
