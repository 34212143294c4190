// Pans and zooms a picture inside an element that scrolls. Touch and the arrow keys scroll it as they would any other.

const smallestScale = 0.1;
const largestScale = 4;
const smallestReadableScale = 0.8;
const zoomFactor = 1.25;
const pixelsOfDrag = 4;

class Viewport {
  scale = 1;
  isZoomedByReader = false;
  picture = null;

  constructor(element, onMove) {
    this.element = element;
    this.onMove = onMove;
    element.addEventListener("scroll", onMove);
    element.addEventListener("pointerdown", event => this.startDrag(event));
    element.addEventListener("wheel", event => this.onWheel(event), { passive: false });
    element.addEventListener("touchmove", event => this.onPinch(event), { passive: false });
    element.addEventListener("touchend", () => { this.pinchWidth = 0; });
    new ResizeObserver(onMove).observe(element);
  }

  get bounds() {
    return this.picture.viewBox.baseVal;
  }

  // The place and the scale stay.
  show(picture) {
    const { scrollLeft, scrollTop } = this.element;
    this.picture = picture;
    this.applyScale();
    this.element.replaceChildren(picture);
    this.element.scrollTo(scrollLeft, scrollTop);
  }

  applyScale() {
    this.picture.style.width = `${this.bounds.width * this.scale}px`;
    this.picture.style.height = `${this.bounds.height * this.scale}px`;
  }

  // At the top, with a point's column in the middle.
  startAt(x) {
    if (!this.isZoomedByReader) {
      this.scale = Math.max(smallestReadableScale, Math.min(1, this.element.clientWidth / this.bounds.width));
      this.applyScale();
    }
    this.element.scrollTo((x - this.bounds.x) * this.scale - this.element.clientWidth / 2, 0);
  }

  // What is in sight, in the picture's coordinates.
  area() {
    const frame = this.element.getBoundingClientRect();
    const box = this.picture.getBoundingClientRect();
    return { x: (frame.left - box.left) / this.scale + this.bounds.x, y: (frame.top - box.top) / this.scale + this.bounds.y,
             width: this.element.clientWidth / this.scale, height: this.element.clientHeight / this.scale };
  }

  reveal({ x, y, width, height }) {
    const area = this.area();
    if (y < area.y || y + height > area.y + area.height) this.element.scrollTop += (y - area.y - area.height / 3) * this.scale;
    if (x < area.x || x + width > area.x + area.width) {
      this.element.scrollLeft += (x - area.x - Math.max(0, area.width - width) / 2) * this.scale;
    }
  }

  // The point of the window that is given, or else the middle, keeps what it shows.
  zoomBy(factor, point) {
    if (!this.picture) return;
    const frame = this.element.getBoundingClientRect();
    const across = point ? point.clientX - frame.left : this.element.clientWidth / 2;
    const down = point ? point.clientY - frame.top : this.element.clientHeight / 2;
    const shownThere = () => ({ x: this.area().x + across / this.scale, y: this.area().y + down / this.scale });
    const before = shownThere();
    this.scale = Math.max(smallestScale, Math.min(this.scale * factor, largestScale));
    this.isZoomedByReader = true;
    this.applyScale();
    const after = shownThere();
    this.element.scrollBy((before.x - after.x) * this.scale, (before.y - after.y) * this.scale);
    this.onMove();
  }

  // Shows the whole picture, or if it does so already, its true size.
  fit() {
    if (!this.picture) return;
    const whole = Math.max(smallestScale, Math.min(1, this.element.clientWidth / this.bounds.width,
                                                   this.element.clientHeight / this.bounds.height));
    this.zoomBy((this.scale > whole * 1.05 ? whole : 1) / this.scale);
  }

  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(zoomFactor ** Math.max(-1, Math.min(-event.deltaY / 25, 1)), event);
  }

  onPinch(event) {
    if (event.touches.length !== 2 || !event.cancelable) return;
    event.preventDefault();
    const [one, other] = event.touches;
    const width = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    const middle = { clientX: (one.clientX + other.clientX) / 2, clientY: (one.clientY + other.clientY) / 2 };
    if (this.pinchWidth) this.zoomBy(width / this.pinchWidth, middle);
    this.pinchWidth = width;
  }

  startDrag(press) {
    const { element } = this;
    const frame = element.getBoundingClientRect();
    const isOnScrollBar = press.clientX - frame.left > element.clientWidth || press.clientY - frame.top > element.clientHeight;
    if (press.pointerType === "touch" || press.button !== 0 || isOnScrollBar) return;
    const { scrollLeft, scrollTop } = element;
    const dragging = new AbortController();
    addEventListener("pointermove", event => {
      const [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
      if (Math.hypot(across, down) > pixelsOfDrag) element.classList.add("dragged");
      if (element.classList.contains("dragged")) element.scrollTo(scrollLeft - across, scrollTop - down);
    }, { signal: dragging.signal });
    const end = () => {
      dragging.abort();
      // The click that ends a drag comes next, and must still see that it was one.
      setTimeout(() => element.classList.remove("dragged"));
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, { signal: dragging.signal });
  }
}
