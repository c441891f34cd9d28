// What the map is drawn on. Places are in metres, with y upwards, and widths are in pixels.

class Sheet {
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

  // Upright text on a tag in the present colour, some pixels above a place. It is kept within the map's sides.
  label(text, place, above, solid = false) {
    const { pen, view } = this;
    const [x, y] = view.pixelAt(place);
    if (!text || x < 0 || x > 2 * view.middle[0]) return;
    const colour = pen.strokeStyle;
    pen.save();
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.font = "600 12px system-ui, sans-serif";
    const width = pen.measureText(text).width + 12;
    const left = clamp(x - width / 2, 2, 2 * view.middle[0] - width - 2);
    pen.beginPath();
    pen.roundRect(left, y - above - 9, width, 19, 5);
    pen.fillStyle = solid ? colour : theme.card;
    this.fill(solid ? 1 : 0.8);
    pen.fillStyle = solid ? "#fff" : colour;
    pen.fillText(text, left + 6, y - above + 5);
    pen.restore();
    pen.beginPath();
  }
}
