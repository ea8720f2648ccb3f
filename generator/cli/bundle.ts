// What the bundle offers to its loader.
export { main } from "./main.js";

export async function serveAhead(): Promise<void> {
  await (await import("../validation/ahead-worker.js")).serveAhead();
}
