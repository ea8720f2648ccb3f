// What the bundle offers to its loader.
export { main } from "./main.js";

export async function serveAhead(): Promise<void> {
  (await import("../documents/ahead-worker.js")).serveAhead();
}
