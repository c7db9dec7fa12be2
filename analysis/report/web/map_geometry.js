// Plane geometry for maps. A point is `[x, y]`.

/** `[from, to]` for each step along some points. */
function segmentsOf(points) {
  return points.slice(1).map((point, before) => [points[before], point]);
}

/** The edges of these rings, less those that two share, so that touching polygons read as one. */
function outerEdges(rings) {
  const edges = new Map();
  for (const edge of rings.flatMap((ring) => segmentsOf([...ring, ring[0]]))) {
    const key = edge.map(String).sort().join(" ");
    edges.set(key, edges.has(key) ? null : edge);
  }
  return [...edges.values()].filter(Boolean);
}

/** The median distance from a point to its nearest neighbour. */
function usualGap(points) {
  const gap = ([x, y], own) => Math.min(...points.map(([x2, y2], at) => (at === own ? Infinity : Math.hypot(x2 - x, y2 - y))));
  return points.map(gap).sort((a, b) => a - b)[points.length >> 1];
}

function distanceToSegment([x, y], [[x1, y1], [x2, y2]]) {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const along = clamp(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
  return Math.hypot(x1 + along * dx - x, y1 + along * dy - y);
}

/** Where a label of this width could stand around a point, those clearest of the segments first. */
function labelSpots([x, y], width, segments) {
  const room = 10;
  const near = segments.filter((segment) => distanceToSegment([x, y], segment) < width + 3 * room);
  const sides = [[8, -9], [-8, -9], [8, 9], [-8, 9], [11, 0], [-11, 0], [0, -14], [0, 14]];
  return sides.map(([dx, dy]) => {
    const left = x + dx + (Math.sign(dx) - 1) * width / 2;
    const clearance = near.reduce((least, segment) =>
      Math.min(least, ...[0, 0.5, 1].map((share) => distanceToSegment([left + share * width, y + dy], segment))), room);
    return { left, right: left + width, y: y + dy, clearance };
  }).sort((a, b) => b.clearance - a.clearance);
}

/** A polygon's ring. Holes wind against the outline, which is what leaves them unfilled. */
function ringPath(ring, index) {
  const area = ring.reduce((sum, [x, y], at) => sum + ring.at(at - 1)[0] * y - x * ring.at(at - 1)[1], 0);
  return pathThrough(area > 0 === (index === 0) ? ring : [...ring].reverse(), true);
}
