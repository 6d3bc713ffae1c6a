// Small tools that know nothing of photos.

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export const range = (first, stop) => Array.from({ length: Math.max(stop - first, 0) }, (_, n) => first + n);

/** The index of the first item that passes, given that all later ones do; the length if none does. */
export function firstIndex(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A function that runs the jobs given to it one after another. */
export function queue() {
  let last = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {}); // whoever gave the job hears of its failure
    return result;
  };
}

/** A function that takes a request, and runs `job` with it once no different one has come for a while. */
export function settling(milliseconds, job) {
  let timer, latest;
  return (request) => {
    const key = JSON.stringify(request);
    if (key === latest) return;
    latest = key;
    clearTimeout(timer);
    if (request) timer = setTimeout(job, milliseconds, request, () => key === latest);
  };
}
