// KernelSVM, for two classes and two features. A browser test holds it to the Python one.

const squaredDistance = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;

// Returns the decision function f, for rows X with labels y of ±1.
function fitSvm(X, y, { gamma, correction, bias }) {
  const kernel = (a, b) => Math.exp(-gamma * squaredDistance(a, b)) + bias;
  const K = X.map((a, i) => X.map((b, j) => kernel(a, b) + (i === j ? correction : 0)));
  const c = X.map(() => 0);
  // Coordinate ascent on the dual. The correction keeps K well conditioned, so it is quick.
  for (let moved = Infinity; moved > 1e-12;) {
    moved = 0;
    K.forEach((row, i) => {
      const output = row.reduce((sum, k, j) => sum + k * c[j], 0);
      const next = y[i] * Math.max(0, y[i] * (c[i] + (y[i] - output) / row[i]));
      moved = Math.max(moved, Math.abs(next - c[i]));
      c[i] = next;
    });
  }
  return (x) => X.reduce((sum, centre, i) => sum + c[i] * kernel(centre, x), 0);
}
