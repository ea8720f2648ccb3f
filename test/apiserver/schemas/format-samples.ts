// Texts on both sides of each format's boundaries. The server says which side each is on.

const words = (text) => text.trim().split(/\s+/);

const UUID_3 = "a3bb189e-8bf9-3888-9912-ace4e6543002";
const UUID_4 = "F47AC10B-58CC-4372-A567-0E02B2C3D479";
const UUID_5 = "74738ff5-5367-5958-9aee-98fffdcd1876";
const UUIDS = [UUID_3, UUID_4, UUID_5].flatMap((uuid) => [
  uuid,
  uuid.replaceAll("-", ""),
  `${uuid.slice(0, 19)}c${uuid.slice(20)}`,
  `{${uuid}}`,
  `urn:uuid:${uuid}`,
]);
const ISBNS = [
  "0321751043",
  "0-321-75104-3",
  "080442957X",
  "080442957x",
  "978 0321751041",
  "9780321751042",
  "0321751044",
];
const ADDRESSES = words(`
  10.0.0.1 010.001.0.00 10.0.0.256 1.2.3 1.2.3.4.5 0000000001.2.3.4 :: ::1 1:: ::: 1::2::3 fe80::1%eth0 FD00::a 00001::
  10000:: 1:2:3:4:5:6:7:8 1:2:3:4:5:6:7 1:2:3:4:5:6:7:: 1:2:3:4::5:6:7:8 ::ffff:1.2.3.4 ::ffff:01.2.3.4 1:2:3:4:5:6:1.2.3.4
  1:2:3:4:5:6::1.2.3.4 1.2.3.4:: :1 1: 1.2.3.4:80`);

export const FORMAT_SAMPLES = {
  date: words(
    "2024-02-29 2023-02-29 1900-02-29 0000-01-01 2024-13-01 2024-00-10 2024-04-31 2024-04-00 2024-1-01 20240101",
  ),
  "date-time": [
    ...words(`
      2024-05-01T10:00:00Z 2024-05-01t10:00:00z 2024-05-01T23:59:60Z 2024-05-01T24:00:00Z 2024-05-01T10:00:00.123+02:00
      2024-05-01T10:00:00,5-99:99 2024-05-01T10:00:00 2024-05-01T10:00Z 2024-02-30T10:00:00Z 2024-05-01T10:00:00ZTrest
      2024-05-01T10:00:00x1Z 2024-05-01T10:00:00😀1Z 2024-05-01T10:00:00+0200 2024-05-01T1:00:00Z 2024-05-01`),
    "2024-05-01 10:00:00Z",
  ],
  duration: [
    ...words(`
      0 +0 00 1 1h30m -1.5h .5s 1.s .s 1µs 1μs 1us 1d 2w 1wk 3hr 1y P1D PT5M 1H 1minute 5x1s h 1.h 1.5 1e3s
      9223372036854775807ns 9223372036854775808ns -9223372036854775808ns 99999999999h 99999999999.h 99999999999999999999d
      1d99999999999999999999x 0.00000000000000000001h`),
    "3 days",
    "every 2 Weeks or so",
  ],
  byte: [...words("YQ== YQ= YQ YWI= YWJj YWJj==== ==== Y=== a+/b a-_b YQ==YQ=="), "YWJj\n", "YW Jj"],
  uri: [
    ...words(`
      https://example.com/a?b=c#d /path //host/path path * mailto:a@b.c a: :a 1a:b http:// http:///a http://a:80 http://a:b
      http://a:1:2 http://[::1]:80/ http://[::1 http://[::1]x http://[fe80::1%25en0] http://[a]/ http://[1.2.3.4] http://a[b]
      http://u:p@h http://u@v@h http://u^@h http://%41 http://%c3%a9 http://é/é /%zz /%2 /a?%zz a:%zz http://a#b /a#%zz ?a
      http://a|b http://a_b~c http://[::ffff:1.2.3.4] http://[] HTTP://A`),
    "http://a b",
    "/a b",
    "/a\tb",
  ],
  email: [
    ...words(
      `a@b a.b@c.d a..b@c .a@b a@b. a@ @b a a@b@c <a@b> a+b@c é@é ""@b "a"@b a@[1.2.3.4] a@[::1] a@[x] g:a@b; g:; a@b,c@d`,
    ),
    "A B <a@b>",
    '"A, B" <a@b>',
    "A. B <a@b>",
    "a@b (comment)",
    "a@b (open",
    "(comment) a@b",
    "A (x) <a@b> (y (z))",
    "A (x) B <a@b>",
    '"a b"@c',
    " a@ b ",
    "a @b",
    "< a@b >",
    "g: a@b, c@d;",
    "=?utf-8?q?A?= <a@b>",
    "=?other?q?A?= <a@b>",
  ],
  mac: words(`
    00:1a:2b:3c:4d:5e 00-1A-2B-3C-4D-5E 00:1a-2b:3c:4d:5e 001a.2b3c.4d5e 001a2b3c4d5e 00:1a:2b:3c:4d 00:1a:2b:3c:4d:5e:6f
    00:1a:2b:3c:4d:5e:6f:70 001a.2b3c.4d5e.6f70 0:1a:2b:3c:4d:5e ${"00:".repeat(19)}00`),
  hostname: [
    ...words(
      "example.com a a- a-b my-host -a a.b a.bc a-.bc a-b.cd a..bc a.bc. 1.2.3.4 a.b1 é.éé a+b $.com a_b.com a.b-c",
    ),
    ...[63, 64].flatMap((length) => ["a".repeat(length), `${"a".repeat(length)}.com`, `a.${"b".repeat(length)}`]),
    ...[31, 32].map((length) => "é".repeat(length)),
    ...["abc", "abcd"].map((ending) => `${"a".repeat(62)}.`.repeat(4) + ending),
  ],
  ipv4: ADDRESSES,
  ipv6: ADDRESSES,
  cidr: [
    ...ADDRESSES.map((address) => `${address}/24`),
    ...words("10.0.0.0/32 10.0.0.0/33 10.0.0.0/008 10.0.0.0/ 10.0.0.0/-1 10.0.0.0 ::/128 ::/129 ::ffff:1.2.3.4/100"),
  ],
  uuid: UUIDS,
  uuid3: UUIDS,
  uuid4: UUIDS,
  uuid5: UUIDS,
  bsonobjectid: words(
    "507f1f77bcf86cd799439011 507F1F77BCF86CD799439011 507f1f77bcf86cd79943901 507f1f77bcf86cd79943901g",
  ),
  hexcolor: words("#fff fff #A1B2C3 #ffff #ggg ##fff #ffffffff"),
  rgbcolor: [...words("rgb(0,128,255) rgb(0,0,256) rgb(00,0,0) rgb(0,0) RGB(0,0,0) rgb(1%,0,0)"), "rgb( 1 , 2 ,\t3 )"],
  isbn: ISBNS,
  isbn10: ISBNS,
  isbn13: ISBNS,
  creditcard: words(`
    4111-1111-1111-1111 4111111111111112 4222222222222 5555555555554444 2223003122003222 378282246310005 6011111111111117
    30569309025904 38520000023237 3530111333300000 6200000000000005 x4111111111111111 180000000000002 6500000000000002`),
  ssn: ["123-45-6789", "123 45-6789", "123456789", "123-456789", "12-345-6789"],
  password: ["anything"],
  "k8s-short-name": ["a", "Not A Label"],
  "k8s-long-name": ["a.b", "Not A Name"],
  "u-u-i-d": UUIDS,
  int32: ["a"],
};

const INSERTIONS = [...'019afzTZ:.-/%@[]() "\\<>#?+=_é\n'];

/** A sample with one or two characters dropped, doubled, replaced or added. */
export function mutated(random, sample) {
  const characters = [...sample];
  for (let edits = random.pick([1, 1, 2]); edits > 0; edits--) {
    const index = random.pick([...characters.keys(), characters.length]);
    const added = random.pick([[], [random.pick(INSERTIONS)], [characters[index] ?? ""]]);
    characters.splice(index, random.pick([0, 1]), ...added);
  }
  return characters.join("");
}
