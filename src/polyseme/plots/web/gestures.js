// Mouse, touch and keys, turned into calls on a viewer.

const KEYS = {
  ArrowLeft: (camera) => camera.pan(60, 0),
  ArrowRight: (camera) => camera.pan(-60, 0),
  ArrowUp: (camera) => camera.pan(0, 60),
  ArrowDown: (camera) => camera.pan(0, -60),
  "+": (camera) => camera.zoomBy(1.5),
  "=": (camera) => camera.zoomBy(1.5),
  "-": (camera) => camera.zoomBy(1 / 1.5),
  0: (camera) => camera.reset(),
};

export function listen(canvas, viewer, { plainWheel }) {
  let drag = null;
  canvas.onpointerdown = (event) => {
    drag = { x: event.clientX, y: event.clientY, distance: 0 };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!drag) return viewer.hover(event.offsetX, event.offsetY);
    const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
    drag = { x: event.clientX, y: event.clientY, distance: drag.distance + Math.hypot(right, down) };
    viewer.move((camera) => camera.pan(right, down));
  };
  canvas.onpointerup = (event) => {
    if (drag?.distance < 4) viewer.pick(event.offsetX, event.offsetY);
    drag = null;
  };
  canvas.onpointercancel = () => (drag = null);
  canvas.onpointerleave = () => viewer.hover(NaN, NaN);
  canvas.ondblclick = (event) => viewer.move((camera) => camera.zoomBy(2, event.offsetX, event.offsetY));
  canvas.onwheel = (event) => {
    // In a long page the wheel must go on scrolling. A pinch arrives as the wheel with Ctrl held.
    if (!plainWheel && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const factor = Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002));
    viewer.move((camera) => camera.zoomBy(factor, event.offsetX, event.offsetY));
  };
  canvas.onkeydown = (event) => {
    if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    viewer.move(KEYS[event.key]);
  };
}
