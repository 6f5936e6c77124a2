import assert from "assert";
import { parseWrittenDate, writtenTime } from "../../home/written_date.ts";

Deno.test("a date is read however it is written, and one with two meanings gives both", () => {
  const spellings = [
    ...["2026-12-01", "2026/12/1", "20261201", "[[2026-12-01]]", "2026-12-01T23:30:00-08:00", "2026-12-01 Tue"],
    ...["Tuesday, 1 December 2026", "Tue, 01 Dec 2026 10:00:00 GMT", "the 1st of December, 2026", "01-DEC-2026"],
    ...["December 1st, 2026 at 3pm", "Dec. 1, 2026", "Tue Dec 01 2026", "1\u00A0Dec\u00A02026", "2026年12月1日"],
    ...["1. December 2026", "Tuesday 01/12/2026", "2026-12-01 (Tues)", "1 Dec 2026, 9:30 a.m."],
  ];
  for (const text of spellings) assert.deepEqual(parseWrittenDate(text), ["2026-12-01"], text);
  assert.deepEqual(parseWrittenDate("01/02/2026"), ["2026-01-02", "2026-02-01"]);
  assert.deepEqual(parseWrittenDate("Monday, 1 December 2026"), ["2026-12-01", "2026-11-30"]);
  for (const text of ["", "soon", "31 February 2026", "1/12/26", "December 2026", "1 Dec"]) {
    assert.deepEqual(parseWrittenDate(text), [], text);
  }
});

Deno.test("a time is in its own offset, or else in the user's zone", () => {
  const cases = {
    "2026-12-01": "2026-11-30T15:00:00Z",
    "2026-12-01T09:30:15.5-08:00": "2026-12-01T17:30:15.5Z",
    "2026-12-01T09:30:00Z": "2026-12-01T09:30:00Z",
    "1 Dec 2026 at 9:30 pm": "2026-12-01T12:30:00Z",
    "2026-12-01 99:99 +77": "2026-12-01T14:59:00Z",
  };
  for (const [text, instant] of Object.entries(cases)) {
    assert.equal(writtenTime(text, "Asia/Tokyo")?.toInstant().toString(), instant, text);
  }
});
