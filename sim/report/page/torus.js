// Draws the machine. A link is the half of a cable that leaves a node, so both ways can be seen.

const axisNames = ['X', 'Y', 'Z'];
const heatLevels = 32;

/** What the pictures of all runs share: the angle, the zoom and the slice. */
class Camera {
  constructor() {
    /** @type {?number} */
    this.sliceAxis = null;
    this.sliceAt = 0;
    this.face(null);
  }

  /** Turns to a slice across that axis, but not so far as to hide the links that leave it. */
  face(axis) {
    this.sliceAxis = axis;
    [this.yaw, this.pitch] =
        axis === null ? [-0.52, 0.36] : [[-1.2, 0.22], [-0.2, 0.26], [-0.45, 0.85]][axis];
    this.zoom = 1;
  }

  turn(right, down) {
    this.yaw += right / 140;
    this.pitch = clamp(this.pitch + down / 140, -Math.PI / 2, Math.PI / 2);
  }

  /** @param {number[]} node */
  shows(node) {
    return this.sliceAxis === null || node[this.sliceAxis] === this.sliceAt;
  }

  /** @return {function(number[]): number[]} Gives right, down and nearness. Z is up. */
  rotation() {
    const [cosYaw, sinYaw, cosPitch, sinPitch] =
        [this.yaw, this.pitch].flatMap(angle => [Math.cos(angle), Math.sin(angle)]);
    return ([x, y, z]) => {
      const away = x * sinYaw + y * cosYaw;
      return [
        x * cosYaw - y * sinYaw, -z * cosPitch - away * sinPitch, z * sinPitch - away * cosPitch
      ];
    };
  }
}

class TorusPicture {
  /** @param {Object} run @param {Camera} camera */
  constructor(run, camera) {
    this.run = run;
    this.camera = camera;
    this.nodes = range(run.size[0] * run.size[1] * run.size[2]).map(id => coordinatesOf(run, id));
    this.canvas =
        html('canvas', {tabindex: 0, role: 'img', 'aria-label': 'The links, coloured by load'});
    this.drawn = [];
  }

  /** The corners of the box round the nodes, or round the slice. */
  corners(ofSlice) {
    const {sliceAxis, sliceAt} = this.camera;
    return range(8).map(
        corner => this.run.size.map(
            (length, axis) =>
                ofSlice && axis === sliceAxis ? sliceAt : (corner >> axis & 1) * (length - 1)));
  }

  /** Sets `this.project`, so that what is shown fills the canvas. */
  aim(width, height) {
    const rotate = this.camera.rotation();
    const corners = this.corners(true);
    const centre = corners[0].map((least, axis) => (least + corners[7][axis]) / 2);
    const distance = 3.5 * (greatest(this.run.size) + 1);
    const flat = node => {
      const [right, down, near] = rotate(node.map((place, axis) => place - centre[axis]));
      return [right * distance / (distance - near), down * distance / (distance - near), near];
    };
    const reach = side => greatest(corners.map(corner => Math.abs(flat(corner)[side]))) + 0.75;
    this.unit = this.camera.zoom * Math.min(width / 2 / reach(0), (height / 2 - 14) / reach(1));
    this.project = node => {
      const [right, down, near] = flat(node);
      return [width / 2 + right * this.unit, height / 2 - 6 + down * this.unit, near];
    };
  }

  /** @param {function(Object): number} heatOf From 0 to 1. @param {?Object} chosen A link. */
  draw(heatOf, chosen) {
    const {clientWidth: width, clientHeight: height} = this.canvas;
    Object.assign(
        this.canvas,
        {width: width * window.devicePixelRatio, height: height * window.devicePixelRatio});
    this.pen = this.canvas.getContext('2d');
    this.pen.scale(window.devicePixelRatio, window.devicePixelRatio);
    this.pen.lineCap = 'round';
    this.aim(width, height);
    const nodes = this.nodes.filter(node => this.camera.shows(node));
    this.drawFrame(nodes);
    this.drawLinks(heatOf, chosen, nodes.length);
    this.drawNodes(nodes);
    this.drawCompass(height);
  }

  stroke(segments, colour, width) {
    this.pen.beginPath();
    for (const [from, to] of segments) {
      this.pen.moveTo(from[0], from[1]);
      this.pen.lineTo(to[0], to[1]);
    }
    Object.assign(this.pen, {strokeStyle: colour, lineWidth: width});
    this.pen.stroke();
  }

  /** A faint line along each row of nodes, or on a large machine only along its edges. */
  drawFrame(nodes) {
    const rowsFrom = starts => range(3).flatMap(
        axis =>
            starts.filter(node => node[axis] === 0)
                .map(
                    node =>
                        [node,
                         node.map(
                             (place, each) => each === axis ? this.run.size[axis] - 1 : place)]));
    const rows = nodes.length <= 1024 ?
        rowsFrom(nodes).filter(ends => ends.every(end => this.camera.shows(end))) :
        [];
    this.stroke(
        [...rows, ...rowsFrom(this.corners(false))].map(ends => ends.map(this.project)),
        '#8794ab30', 1);
  }

  /** The hottest go on top, and each heat is one stroke, which keeps a large machine quick. */
  drawLinks(heatOf, chosen, nodeCount) {
    const byLevel = range(heatLevels + 1).map(() => []);
    this.drawn = [];
    for (const link of this.run.links.filter(each => this.camera.shows(each.node))) {
      const segment = [this.project(link.node), this.project(link.tip), link];
      byLevel[Math.ceil(clamp(heatOf(link), 0, 1) * heatLevels)].push(segment);
      this.drawn.push(segment);
    }
    const widest = clamp(this.unit / (nodeCount > 1024 ? 14 : 9), 1.2, 9);
    for (let level = 1; level <= heatLevels; ++level) {
      const heat = level / heatLevels;
      this.pen.globalAlpha = nodeCount > 256 ? 0.45 + 0.55 * heat : 1;
      this.stroke(byLevel[level], heatColour(heat), widest * (0.35 + 0.65 * heat));
    }
    this.pen.globalAlpha = 1;
    const marked = this.drawn.filter(segment => segment[2] === chosen);
    if (marked.length > 0) {
      this.stroke(marked, '#fff', widest + 7);
      this.stroke(marked, '#0e1320', widest + 4);
      this.stroke(marked, heatColour(heatOf(chosen)), widest);
    }
  }

  drawNodes(nodes) {
    if (nodes.length <= 1024) {
      this.stroke(
          nodes.map(this.project).map(([x, y]) => [[x, y], [x + 0.01, y]]), '#aab4c8',
          clamp(this.unit / 8, 2, 12));
    }
  }

  drawCompass(height) {
    const rotate = this.camera.rotation();
    Object.assign(this.pen, {
      font: '12px sans-serif',
      textAlign: 'center',
      textBaseline: 'middle',
      fillStyle: '#c3cbdb'
    });
    axisNames.forEach((name, axis) => {
      const [right, down] = rotate(range(3).map(each => each === axis ? 1 : 0));
      const at = length => [44 + right * length, height - 40 + down * length];
      this.stroke([[at(0), at(22)]], '#8794ab', 1.5);
      this.pen.fillText(name, ...at(31));
    });
  }

  /**
   * @param {MouseEvent} event @return {?Object} The link nearest to the pointer, if one is near.
   */
  linkAt({offsetX, offsetY}) {
    let [nearest, least] = [null, 9];
    for (const [[x1, y1], [x2, y2], link] of this.drawn) {
      const along = clamp(
          ((offsetX - x1) * (x2 - x1) + (offsetY - y1) * (y2 - y1)) /
              ((x2 - x1) ** 2 + (y2 - y1) ** 2),
          0.2, 1);
      const distance =
          Math.hypot(x1 + along * (x2 - x1) - offsetX, y1 + along * (y2 - y1) - offsetY);
      if (distance < least) {
        [nearest, least] = [link, distance];
      }
    }
    return nearest;
  }
}

/** @param {Object} run @param {number} id @return {number[]} */
function coordinatesOf({size: [x, y]}, id) {
  return [id % x, Math.floor(id / x) % y, Math.floor(id / x / y)];
}
