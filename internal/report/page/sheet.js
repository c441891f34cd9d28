// What the map is drawn on. Places are in metres, with y upwards, and widths are in pixels.

class Sheet {
  labels = [];
  taken = []; // boxes, in pixels, that no label may cover

  constructor(pen, view) {
    Object.assign(this, { pen, view, pixel: 1 / view.scale, gridStep: roundStep(120 / view.scale) });
    this.span = 2 * Math.max(...view.middle) * this.pixel;
  }

  paint(colour, draw) {
    const { pen, view } = this;
    pen.save();
    pen.translate(...view.middle);
    pen.scale(view.scale, -view.scale);
    pen.translate(-view.centre[0], -view.centre[1]);
    this.colour(colour);
    pen.beginPath();
    draw();
    pen.restore();
  }

  colour(colour) {
    this.pen.strokeStyle = this.pen.fillStyle = colour;
  }

  enter([x, y, yaw]) {
    this.pen.translate(x, y);
    this.pen.rotate(yaw);
  }

  // Draws the path, and begins another.
  stroke(pixels, alpha = 1, dash = 0) {
    const { pen } = this;
    pen.lineWidth = pixels * this.pixel;
    pen.globalAlpha = alpha;
    pen.setLineDash(dash ? [dash * this.pixel, (dash + pixels) * this.pixel] : []);
    pen.stroke();
    pen.globalAlpha = 1;
    pen.beginPath();
  }

  // Keeps the path, for an edge.
  fill(alpha = 1) {
    this.pen.globalAlpha = alpha;
    this.pen.fill();
    this.pen.globalAlpha = 1;
  }

  line(steps) {
    eachPoint(steps, (x, y, i) => this.pen[i ? "lineTo" : "moveTo"](x, y));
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

  // A picture of a grid. It is decoded when it is first wanted, and until then the one that it replaces is drawn.
  picture(picture, slot) {
    const shown = (this.view.pictures ??= {});
    if (picture && shown[slot]?.picture !== picture && !picture.decoding) {
      picture.decoding = true;
      createImageBitmap(new Blob([bytesOf(picture.png)])).then((image) => {
        shown[slot]?.image.close();
        shown[slot] = { picture, image };
        picture.decoding = false;
        this.view.redraw();
      });
    }
    if (!picture || !shown[slot]) return null;
    const { image, picture: { origin, resolution } } = shown[slot];
    const size = [image.width * resolution, image.height * resolution];
    this.pen.save();
    this.enter(origin);
    this.pen.imageSmoothingEnabled = resolution < this.pixel;
    this.pen.drawImage(image, 0, 0, ...size);
    this.pen.rect(0, 0, ...size);
    this.pen.restore();
    return size;
  }

  // Keeps labels from within some pixels of a place.
  keepClear(place, across, up = across) {
    const [x, y] = this.view.pixelAt(place);
    this.taken.push([x - across, y - up, x + across, y + up]);
  }

  // Asks for upright text on a tag in the present colour, some pixels above a place. A solid one is always shown.
  label(text, place, above, solid = false) {
    const [x, y] = this.view.pixelAt(place);
    if (!text || x < 0 || x > 2 * this.view.middle[0]) return;
    this.labels[solid ? "unshift" : "push"]({ text, x, y, above, solid, colour: this.pen.strokeStyle });
  }

  // Each is kept within the map's sides. One that would hide something goes below its place, or else is left out.
  drawLabels() {
    const { pen, view, taken } = this;
    const isFree = (box) => !taken.some((other) => [0, 1].every((axis) => box[axis] < other[axis + 2] && other[axis] < box[axis + 2]));
    pen.save();
    pen.font = "600 12px system-ui, sans-serif";
    for (const { text, x, y, above, solid, colour } of this.labels) {
      const width = pen.measureText(text).width + 12;
      const left = clamp(x - width / 2, 2, 2 * view.middle[0] - width - 2);
      const boxes = [y - above, y + above].map((middle) => [left, middle - 9, left + width, middle + 10]);
      const box = solid ? boxes[0] : boxes.find(isFree);
      if (!box) continue;
      taken.push(box);
      pen.beginPath();
      pen.roundRect(left, box[1], width, 19, 5);
      pen.fillStyle = solid ? colour : theme.card;
      this.fill(solid ? 1 : 0.8);
      pen.fillStyle = solid ? "#fff" : colour;
      pen.fillText(text, left + 6, box[1] + 14);
    }
    pen.restore();
  }
}
