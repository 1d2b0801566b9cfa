// A force-directed layout for a few dozen boxes. It uses no randomness, so a graph always looks the same.

/** @typedef {{ x: number, y: number, width: number, height: number }} Body A box, by its centre. */

const STEPS = 300;
const GAP = 24;
const GOLDEN_ANGLE = 2.39996;

/** The area that bodies take, with the gaps between them. @param {Body[]} bodies */
export const footprint = (bodies) =>
  bodies.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);

/**
 * Moves `bodies` so that linked ones are close and the whole fills `width` by `height`.
 * @param {Body[]} bodies
 * @param {Body[][]} links Pairs.
 * @param {number} width
 * @param {number} height
 */
export function arrange(bodies, links, width, height) {
  const pairs = bodies.flatMap((a, index) => bodies.slice(index + 1).map((b) => [a, b]));
  bodies.forEach((body, index) => {
    body.x = Math.sqrt(index + 1) * Math.cos(index * GOLDEN_ANGLE);
    body.y = Math.sqrt(index + 1) * Math.sin(index * GOLDEN_ANGLE);
  });
  for (let step = 0; step < STEPS; step++) {
    const heat = 0.15 * (1 - step / STEPS);
    for (const [a, b] of pairs) pull(a, b, (distance) => -heat / distance);
    for (const [a, b] of links)
      pull(a, b, (distance) => Math.min(heat * distance * distance * 0.5, distance / 3));
    for (const body of bodies) {
      body.x *= 1 - heat * 0.7;
      body.y *= 1 - heat * 1.4;
    }
  }
  stretch(bodies, "x", "width", width);
  stretch(bodies, "y", "height", height);
  for (let step = 0; step < STEPS / 3; step++) {
    for (const [a, b] of pairs) separate(a, b);
    for (const body of bodies) {
      body.x = Math.min(Math.max(body.x, body.width / 2 + 1), width - body.width / 2 - 1);
      body.y = Math.min(Math.max(body.y, body.height / 2 + 1), height - body.height / 2 - 1);
    }
  }
}

/**
 * Moves two bodies toward each other, or apart if `amount` is negative.
 * @param {Body} a
 * @param {Body} b
 * @param {(distance: number) => number} amount
 */
function pull(a, b, amount) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const distance = Math.max(0.1, Math.sqrt(dx * dx + dy * dy));
  const share = amount(distance) / distance;
  a.x += dx * share;
  a.y += dy * share;
  b.x -= dx * share;
  b.y -= dy * share;
}

/**
 * Scales one axis to fill `room`, or only its middle when there are few bodies.
 * @param {Body[]} bodies
 * @param {"x" | "y"} axis
 * @param {"width" | "height"} size
 * @param {number} room
 */
function stretch(bodies, axis, size, room) {
  const positions = bodies.map((body) => body[axis]);
  const [low, high] = [Math.min(...positions), Math.max(...positions)];
  const span = Math.min(room - Math.max(...bodies.map((body) => body[size])), bodies.length * 110);
  for (const body of bodies)
    body[axis] = room / 2 + ((body[axis] - (low + high) / 2) / (high - low || 1)) * span;
}

/**
 * Ends an overlap by the shortest move.
 * @param {Body} a
 * @param {Body} b
 */
function separate(a, b) {
  const overlapX = (a.width + b.width) / 2 + GAP - Math.abs(a.x - b.x);
  const overlapY = (a.height + b.height) / 2 + GAP - Math.abs(a.y - b.y);
  if (overlapX <= 0 || overlapY <= 0) return;
  const axis = overlapX < overlapY ? "x" : "y";
  const move = (Math.min(overlapX, overlapY) / 2) * (a[axis] < b[axis] ? 1 : -1);
  a[axis] -= move;
  b[axis] += move;
}
