// Turns a scene's coordinates into pixels, under pan and zoom.

const MOST_ZOOM = 2000;

function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return low < high ? [low, high] : [low - 0.5, high + 0.5];
}

export class Camera {
  constructor(scene) {
    const scaled = (values, axis) => Float64Array.from(values, axis?.log ? Math.log10 : Number);
    this.x = scaled(scene.x, scene.axes?.[0]);
    this.y = scaled(scene.y, scene.axes?.[1]);
    this.extents = [extent(this.x), extent(this.y)];
    this.stretch = scene.axes ? Infinity : scene.stretch;
    this.margins = scene.axes ? { left: 66, bottom: 42 } : { left: 0, bottom: 0 };
    this.padding = scene.axes ? [24, 24] : [scene.labels.length ? 150 : 50, 50];
    this.reset();
  }

  reset() {
    this.centre = this.extents.map(([low, high]) => (low + high) / 2);
    this.zoom = 1;
  }

  resize(width, height) {
    const { left, bottom } = this.margins;
    this.frame = { left, top: 0, width: width - left, height: height - bottom };
    const room = [this.frame.width, this.frame.height].map((n, i) => Math.max(n - this.padding[i], 20));
    const fits = this.extents.map(([low, high], i) => room[i] / (high - low));
    this.fit = fits.map((fit) => Math.min(fit, this.stretch * Math.min(...fits)));
  }

  left(x) {
    return this.frame.left + this.frame.width / 2 + (x - this.centre[0]) * this.fit[0] * this.zoom;
  }

  top(y) {
    return this.frame.height / 2 - (y - this.centre[1]) * this.fit[1] * this.zoom;
  }

  at(left, top) {
    return [
      this.centre[0] + (left - this.left(this.centre[0])) / (this.fit[0] * this.zoom),
      this.centre[1] - (top - this.top(this.centre[1])) / (this.fit[1] * this.zoom),
    ];
  }

  pan(right, down) {
    this.centre = this.at(this.left(this.centre[0]) - right, this.top(this.centre[1]) - down);
  }

  // The spot under the pointer stays where it is.
  zoomBy(factor, left = this.left(this.centre[0]), top = this.top(this.centre[1])) {
    const [x, y] = this.at(left, top);
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.5), MOST_ZOOM);
    this.pan(left - this.left(x), top - this.top(y));
  }

  // The points in view, and every point's place in pixels.
  view() {
    const { x, y, frame } = this;
    const [lefts, tops, visible] = [new Float32Array(x.length), new Float32Array(x.length), []];
    for (let i = 0; i < x.length; i++) {
      const left = (lefts[i] = this.left(x[i]));
      const top = (tops[i] = this.top(y[i]));
      if (left >= frame.left && left < frame.left + frame.width && top >= 0 && top < frame.height) {
        visible.push(i);
      }
    }
    return { lefts, tops, visible };
  }
}
