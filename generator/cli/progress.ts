/** A run shorter than this needs no bar. */
const QUIET_MS = 400;
const REDRAW_MS = 80;
const BAR_WIDTH = 30;

export interface Progress {
  update: (share: number) => void;
  clear: () => void;
}

/** A bar on a terminal, and nothing in CI or a pipe. */
export function progressBar(label: string): Progress {
  const { stderr, env } = process;
  const isWatched = stderr.isTTY && !env["CI"] && env["TERM"] !== "dumb";
  let nextDraw = Date.now() + QUIET_MS;
  let isShown = false;
  return {
    update(share) {
      if (!isWatched || Date.now() < nextDraw) return;
      nextDraw = Date.now() + REDRAW_MS;
      isShown = true;
      const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      const line = `${bar} ${String(Math.floor(share * 100)).padStart(3)}% ${label}`;
      stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
    },
    clear() {
      if (isShown) stderr.write("\r\x1b[K");
      isShown = false;
    },
  };
}
