import { celCalendar } from "./libraries/calendar.js";
import { celCidr } from "./libraries/cidr.js";
import { celConversions } from "./libraries/conversions.js";
import { celExtendedLists } from "./libraries/extended-lists.js";
import { celIp } from "./libraries/ip.js";
import { celLists } from "./libraries/lists.js";
import { celNamedFormats } from "./libraries/named-formats.js";
import { celOptionals } from "./libraries/optionals.js";
import { celQuantity } from "./libraries/quantity.js";
import { celRegex } from "./libraries/regex.js";
import { celSemver } from "./libraries/semver.js";
import { celSets } from "./libraries/sets.js";
import { celStringFormat } from "./libraries/string-format.js";
import { celStrings } from "./libraries/strings.js";
import { celTimes } from "./libraries/times.js";
import { celTwoVariable } from "./libraries/two-variable.js";
import { celUrl } from "./libraries/url.js";
import type { CelPart } from "./library.js";
import { celRules } from "./rules.js";

/** The rule step and every library, with the module that exports each. */
export const CEL_MODULES: { module: string; name: string; part: CelPart }[] = [
  { module: "cel/rules", name: "celRules", part: celRules },
  { module: "cel/libraries/calendar", name: "celCalendar", part: celCalendar },
  { module: "cel/libraries/cidr", name: "celCidr", part: celCidr },
  { module: "cel/libraries/conversions", name: "celConversions", part: celConversions },
  { module: "cel/libraries/extended-lists", name: "celExtendedLists", part: celExtendedLists },
  { module: "cel/libraries/ip", name: "celIp", part: celIp },
  { module: "cel/libraries/lists", name: "celLists", part: celLists },
  { module: "cel/libraries/named-formats", name: "celNamedFormats", part: celNamedFormats },
  { module: "cel/libraries/optionals", name: "celOptionals", part: celOptionals },
  { module: "cel/libraries/quantity", name: "celQuantity", part: celQuantity },
  { module: "cel/libraries/regex", name: "celRegex", part: celRegex },
  { module: "cel/libraries/semver", name: "celSemver", part: celSemver },
  { module: "cel/libraries/sets", name: "celSets", part: celSets },
  { module: "cel/libraries/string-format", name: "celStringFormat", part: celStringFormat },
  { module: "cel/libraries/strings", name: "celStrings", part: celStrings },
  { module: "cel/libraries/times", name: "celTimes", part: celTimes },
  { module: "cel/libraries/two-variable", name: "celTwoVariable", part: celTwoVariable },
  { module: "cel/libraries/url", name: "celUrl", part: celUrl },
];

export const CEL_PARTS: CelPart[] = /* @__PURE__ */ CEL_MODULES.map(({ part }) => part);
