// Preloaded into each measured process, to report its peak memory.
const { writeFileSync } = process.getBuiltinModule("node:fs");

process.on("exit", () => writeFileSync(process.env.PEAK_MEMORY_FILE, String(process.resourceUsage().maxRSS)));
