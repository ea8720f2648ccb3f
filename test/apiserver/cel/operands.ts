// Values on both sides of each boundary, as [schema, values].
import { BOOL, DOUBLE, formatted, INT, INT_OR_STRING, listOf, mapOf, nullable, STRING } from "../../support/cel.js";

const words = (text) => text.trim().split(/\s+/);
const MAX_INT = 2n ** 63n - 1n;

export const bools = [BOOL, [true, false]];
export const ints = [INT, [0, 1, -1, 2, -7, 1234567, 2n ** 53n + 1n, 2 ** 62, 3037000500, MAX_INT, -MAX_INT - 1n]];
export const positions = [INT, [-1, 0, 1, 2, 3, 4, 5, 6]];
export const doubles = [
  DOUBLE,
  [0, 1, -1, 0.5, -0.5, 2.5, 0.125, 1234.5678, 999999.5, 1e6, 1e-4, 1e-5, -1e-9, 2 ** 53, 1e21, 1.5e300, 5e-324],
];
export const mixed = [INT_OR_STRING, [0, 1, -5, "", "1", "50%"]];
export const texts = [
  STRING,
  ["", "a", "abab", "A,b,", "é😀a😀", "\uffff", " \t\u0085a\u00a0\ufeff ", 'İß"\\\x07\x7f\u200b'],
];
export const parts = [STRING, ["", "a", "ab", ",", "😀", "$&"]];

export const numerals = [
  STRING,
  [
    ...["", " 1", "1 "],
    ...words(`0 -0 +1 -1 007 1.0 1. .5 . 1e3 1E-3 1e 1e400 1e-400 0x10 0x1p4 0x1.8p-1 0x_1p0 0x.p1 0b1 1_000 1__0 _1 1_.0 1e1_0 ١
      9223372036854775807 9223372036854775808 -9223372036854775808 -9223372036854775809 18446744073709551615
      18446744073709551616 inf -Inf +INFINITY infin NaN nan -nan true True TRUE tRUE t T f F false False FALSE yes`),
  ],
];

export const durationTexts = [
  STRING,
  [
    ...["", "1h 1m", " 1s"],
    ...words(`0 +0 -0 00 1 1s -1.5h +1m 1h30m15.5s 1ns 999ns 1us 1µs 1μs 1ms .5s 1.s .s s 1d 1S 1e3s 1m-1s 0.0000000019s
      1.0000000000000000000000001h 0.333333333333h 2562047h47m16.854775807s 2562047h47m16.854775808s
      -2562047h47m16.854775808s 9223372036854775808ns 99999999999999999999999h 1000000h59m59.999999999s`),
  ],
];
export const durations = [
  formatted("duration"),
  ["0", "1s", "-90.5m", "3 days", "1w2d", "P1DT2H", "1.5 hours", "2 Weeks 3 x", "2562047h", "-2562047h", "20000 weeks"],
];

export const timeTexts = [
  STRING,
  [
    ...["", "2024-01-01 00:00:00Z"],
    ...words(`2024-02-29T23:59:59Z 2023-02-29T00:00:00Z 2024-01-01T24:00:00Z 2024-01-01T00:00:60Z 2024-01-01T1:02:03Z
      2024-01-01T01:2:03Z 2024-01-01t00:00:00z 2024-01-01T00:00:00 2024-01-01 2024-13-01T00:00:00Z
      2024-01-01T00:00:00.5+05:30 2024-01-01T00:00:00,5Z 2024-01-01T00:00:00.Z 2024-01-01T00:00:00.1234567891234Z
      2024-01-01T00:00:00-00:00 2024-01-01T00:00:00+24:00 2024-01-01T00:00:00+25:00 2024-01-01T00:00:00+00:60
      2024-01-01T00:00:00+00:61 2024-01-01T00:00:00+0100 0001-01-01T00:00:00Z 0001-01-01T00:00:00+00:01
      0000-12-31T23:59:59Z 0000-12-31T23:59:59-01:00 9999-12-31T23:59:59.999999999Z 9999-12-31T23:59:59-00:01`),
  ],
];
export const times = [
  formatted("date-time"),
  words(`1970-01-01T00:00:00Z 1969-12-31T23:59:59.999Z 2024-03-10T09:59:59Z 2024-03-10T10:00:00Z 1800-06-01T12:00:00Z
    2024-12-31T23:30:00.123456789-08:00 2025-01-01T07:30:00.123456789Z 0000-01-01T00:00:00Z 0001-01-01T00:00:00Z
    9999-12-31T23:59:59Z 2024-01-01t00:00:00z 2024-01-01T00:00:00x5Z 2024-01-01T00:00:00+99:00`),
];
export const dates = [formatted("date"), ["2024-02-29", "0000-01-01", "9999-12-31"]];
export const zones = [
  STRING,
  [
    "",
    ...words(`UTC Local GMT PST utc Z America/Los_Angeles america/los_angeles America/LOS_ANGELES Asia/Kathmandu
    Asia/Kolkata US/Pacific Etc/GMT+5 Mars/Olympus +05:30 -00:30 -08:00 5:7 +25:61 1:-30 +0100 a:b 1:2:3`),
  ],
];
export const bytes = [formatted("byte"), ["YQ==", "YWI=", "YWJj", "YR==", "w6k=", "gA==", "AA==", "+w==", "/w=="]];

export const quantityTexts = [
  STRING,
  [
    ...["", " 1", "1 Ki"],
    ...words(`0 -0 + - . 1 +1 -1 1. .5 1.0 001 1000m 1500m 1k 1K 1ki 1Ki 1.5Ki 0.1Ki Ki Pi m 1n 0.1n -0.1n 1u 1M 1G 1T 1P 1E 9E 10E
      1Mi 1Gi 99Ti 100Ti 1Pi 7Ei 8Ei -9Ei 99999999999Ki 999999999999Ki 1e3 1E3 1e+3 1e-3 1e-10 1e e3 1e1.5 1.5e1 1e18 1e19 1e40 1e400 0e30
      0.000000000000 1mm 1i 1Kii 1e3m 0x1 1_0 999999999999999999 1000000000000000000 9223372036854775808 123456789.123456789123`),
  ],
];
export const quantities = [STRING, words("0 0m 1 -1 1000m 0.5 1k 1Ki 1.5Gi 9E 8Ei 1n")];

export const versionTexts = [
  STRING,
  [
    ...["", " 1.2.3"],
    ...words(`1.2.3 v1.2.3 V1.2.3 vv1 v 1 1.2 1. 1..2 1.2. 1.2.3.4 01.2.3 00.00.00 1.02 1.2.03-a 1.2.0-a 1.2.-a 1.2-a 1+b 1.2-a.b 1.2.3- 1.2.3+
      1.2.3-a.1+b.01 1.2.3-01 1.2.3-0a 1.2.3-a..b 1.2.3+a..b 1.2.3+a-b 1.2.3-a_b 1.2.3+a+b 1.2.3--1 -1.2.3
      18446744073709551615.0.0 18446744073709551616.0.0 1.0.0-18446744073709551616`),
  ],
];
export const versions = [
  STRING,
  words("1.0.0 1.0.0+b 1.0.0-a 1.0.0-a.1 1.0.0-a.b 1.0.0-2 1.0.0-11 1.0.0-B 1.10.0 1.9.1"),
];

export const addresses = [
  STRING,
  [
    ...["", " 1.2.3.4"],
    ...words(`0.0.0.0 0.0.0.1 1.2.3.4 01.2.3.4 1.2.3 1.2.3.256 10.0.0.1 10.1.0.0 126.255.255.255 127.0.0.1 169.254.0.1 169.255.0.1
      223.0.0.1 224.0.0.1 224.0.1.1 239.1.1.1 240.0.0.1 255.255.255.255 :: ::1 ::2 1:: ::: 1::2::3 2001:DB8::1 2001:db8::1 2001:0db8::1
      1:0:0:2:0:0:0:3 1:0:0:2:0:0:3:4 1:0:2:3:4:5:6:7 1::2:3:4:5:6:7 10:0:0:10:0:0:0:0 0:0:1:0:0:1:0:0 1:2:3:4:5:6:7:8:9 12345:: ::ffff:1.2.3.4
      ::ffff:102:304 ::1.2.3.4 64:ff9b::1.2.3.4 fe80::1 fe80::1%eth0 febf::1 fec0::1 fe8::1 ff02::1 ff12::1 ff05::1 ff2::1 ff:2::1 fd00::1 1.2.3.4/32`),
  ],
];
export const ranges = [
  STRING,
  words(`0.0.0.0/0 10.0.0.0/8 10.0.0.1/8 10.0.0.0/16 10.0.0.1/32 10.0.0.0/33 10.0.0.0/08 10.0.0.0/+8 10.0.0.0/ 10.0.0.0 010.0.0.0/8
    ::/0 2001:DB8::1/32 2001:db8::/127 ::1/129 ::ffff:1.2.3.0/120 fe80::%a/10`),
];

export const urls = [
  STRING,
  [
    ...["", "http://a b/", "/a b?c d#e f", "http://a/\t"],
    ...words(`* / a a/b /a/../b //host/a //host:x/a ///a http: http:/a http:// http:///a HTTP://Example.COM:80 https://a: https://a:b
      https://a:1:2 https://u:p@h:1/p?q#f https://a@b@c https://a#f https://a/#%zz https://a?x#%zz https://a/%zz https://a/%2f%41 https://a/é%2f
      https://a/[x]!* https://a/{x}!*%41 https://é/ https://%C3%A9/ https://%41/ https://[::1] https://[::1]:8 https://[fe80::1%25e]/ https://[a]/ https://[::1
      mailto:a@b?s=1 1a://b a+b.c://d :a /?a=1&a=2&b&=c&&d=e=f /?a=%20+%2B&%zz=1&b;c=2&d=%zz /?a=%C3%A9 /?__proto__=1 /a? /a#b?c=d`),
  ],
];

export const names = [
  STRING,
  [
    ...[
      "",
      "a b",
      "a\n",
      "a".repeat(63),
      "a".repeat(64),
      "A".repeat(64),
      "é".repeat(32),
      `${"a".repeat(63)}-`,
      "a".repeat(253),
      "a".repeat(254),
    ],
    ...words(`a A 1 1a a- -a - -- A- .- é- a-b a.b a.- a..b a_b a/b A/b a/B /a a/ / a/b/c a.b/c_d.E /x https://a YQ== YQ
      123e4567-e89b-12d3-a456-426614174000 123e4567e89b12d3a456426614174000 123e4567 2024-02-29 2023-02-29 2024-01-01T00:00:00Z`),
  ],
];

export const SHORT = { type: "string", maxLength: 8 };
export const intLists = [listOf(INT), [[], [0], [1, 2], [2, 1], [1, 1, 2], [3, 0, -1], [2n ** 63n - 1n, 1, -1]]];
export const textLists = [listOf(SHORT), [[], [""], ["a", "b"], ["b", "a", "b"], ["\uffff", "😀"]]];
export const doubleLists = [listOf(DOUBLE), [[], [1, 2], [2.5, -0.5], [0.1, 0.2, 0.3]]];
export const durationLists = [listOf(formatted("duration")), [[], ["1h", "60m"], ["1d", "1s"]]];
export const nullLists = [listOf(nullable(INT)), [[], [null], [1, null], [1]]];
export const maps = [
  mapOf(INT),
  [{}, { a: 1 }, { a: 0, b: 2 }, { "x-y": 1, x__dash__y: 2 }, { constructor: 3, ["__proto__"]: 4 }],
];
