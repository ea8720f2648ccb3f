import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { WorkQueue } from "../../../runtime/controller/queue.js";

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => jest.useRealTimers());

test("a key is held once, and comes again if it was added while it was worked on", async () => {
  const [queue, runs] = [new WorkQueue(), []];
  for (const key of "aaba") queue.add(key);
  const work = (key) => new Promise((resolve) => (runs.push(`${key}@${Date.now()}`), setTimeout(resolve, 10)));
  const workers = [1, 2, 3].map(() => queue.serve(work));
  for (const key of "aa") queue.add(key);
  await jest.advanceTimersByTimeAsync(100);
  queue.close();
  await Promise.all(workers);
  expect(runs).toEqual(["a@0", "b@0", "a@10"]);
});

test("the delay doubles with each failure, starts again after a success, and leaves no timer behind", async () => {
  const [queue, times] = [new WorkQueue(), []];
  queue.add("a");
  const worker = queue.serve(async (key) => {
    if (times.push(Date.now()) === 4) queue.forget(key);
    queue.retry(key);
  });
  await jest.advanceTimersByTimeAsync(55);
  queue.close();
  await worker;
  expect([times, jest.getTimerCount()]).toEqual([[0, 5, 15, 35, 40, 50], 0]);
});
