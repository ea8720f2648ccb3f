// Preloaded into each measured process, to report its peak memory in kB.
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");

// On Linux a child's `maxRSS` starts from its parent's, so the kernel's own mark is read instead.
const STATUS = "/proc/self/status";
const peak = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1] : String(process.resourceUsage().maxRSS);

process.on("exit", () => writeFileSync(process.env.PEAK_MEMORY_FILE, peak()));
