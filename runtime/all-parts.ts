import { CEL_PARTS } from "./cel/all.js";
import { addressFormats } from "./formats/addresses.js";
import { emailFormat } from "./formats/email.js";
import { byteFormat, colorFormats, identifierFormats, passwordFormat } from "./formats/encodings.js";
import { hostnameFormat } from "./formats/hostname.js";
import { registeredNumberFormats } from "./formats/numbers.js";
import { dateFormats, durationFormat } from "./formats/times.js";
import { uriFormat } from "./formats/uri.js";
import type { Part } from "./validate/part.js";
import { deprecatedFields, immutableFields, int32Range, uncheckedNotes } from "./validate/parts/advice.js";
import { alternatives } from "./validate/parts/alternatives.js";
import { itemCounts, keyCounts, lengths, multiples, ranges, uniqueItems } from "./validate/parts/bounds.js";
import { conditions } from "./validate/parts/conditions.js";
import { describedFields } from "./validate/parts/described-fields.js";
import { embeddedResources } from "./validate/parts/embedded.js";
import { enums } from "./validate/parts/enums.js";
import { expectations } from "./validate/parts/expectations.js";
import { formatAdvice } from "./validate/parts/format-advice.js";
import { listTypes } from "./validate/parts/list-types.js";
import { listedValues } from "./validate/parts/listed-values.js";
import { neededFields } from "./validate/parts/needed-fields.js";
import { backtrackingPatterns } from "./validate/parts/backtracking.js";
import { floatRange, nameFormats } from "./validate/parts/newer-formats.js";
import { patterns } from "./validate/parts/patterns.js";
import { quantities } from "./validate/parts/quantities.js";
import { scalePaths } from "./validate/parts/scale.js";
import { unevaluated } from "./validate/parts/unevaluated.js";
import { unions } from "./validate/parts/unions.js";

/** The whole engine, for tables that are made at run time. Generated code lists only the parts that it needs. */
export const ALL_PARTS: Part[] = [
  lengths,
  patterns,
  ranges,
  multiples,
  itemCounts,
  keyCounts,
  uniqueItems,
  listTypes,
  alternatives,
  unions,
  conditions,
  unevaluated,
  backtrackingPatterns,
  formatAdvice,
  embeddedResources,
  quantities,
  addressFormats,
  byteFormat,
  colorFormats,
  dateFormats,
  durationFormat,
  emailFormat,
  hostnameFormat,
  identifierFormats,
  passwordFormat,
  registeredNumberFormats,
  uriFormat,
  uncheckedNotes,
  deprecatedFields,
  immutableFields,
  int32Range,
  floatRange,
  nameFormats,
  expectations,
  listedValues,
  neededFields,
  describedFields,
  scalePaths,
  enums,
  ...CEL_PARTS,
];
