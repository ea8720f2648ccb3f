// `duration()` and `timestamp()`, which many rules call without any other conversion.
import { work } from "../budget.js";
import type { CelPart } from "../library.js";
import { duration, parseDuration, parseTimestamp, SECOND, timestamp } from "../time.js";
import { cannotConvert, type Duration, type CelTimestamp } from "../values.js";

export const celTimes: CelPart = {
  celLibrary: {
    functions: {
      "duration(duration)": (value: Duration) => value,
      "duration(string)": (text: string) => {
        work(text.length);
        return duration(parseDuration(text) ?? cannotConvert("google.protobuf.Duration"));
      },

      "timestamp(timestamp)": (value: CelTimestamp) => value,
      "timestamp(int)": (seconds: bigint) => timestamp(seconds * SECOND, 0),
      "timestamp(string)": (text: string): CelTimestamp => {
        const { value, offset } = parseTimestamp(text) ?? cannotConvert("google.protobuf.Timestamp");
        return timestamp(value, offset);
      },
    },
  },
};
