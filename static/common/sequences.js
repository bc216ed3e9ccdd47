/** Return the one stretch in which two sequences differ: where it starts, and where it ends in each. */
export function difference(before, after, same = (a, b) => a === b) {
  let start = 0;
  let oldEnd = before.length;
  let newEnd = after.length;
  while (start < oldEnd && start < newEnd && same(before[start], after[start])) start++;
  while (start < oldEnd && start < newEnd && same(before[oldEnd - 1], after[newEnd - 1])) {
    oldEnd--;
    newEnd--;
  }
  return { start, oldEnd, newEnd };
}

/** Return the first index that passes a test which all later ones pass too, or `length` if none does. */
export function firstPassing(length, passes) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
