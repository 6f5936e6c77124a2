import assert from "assert";
import { labelledValue, statedTimeZone, timeZoneWarning } from "../../home/identity.ts";
import { minimalHome, put } from "../sessions/samples.ts";

Deno.test("the time zone is read however USER.md gives it, and an unknown one is kept for the banner", () => {
  using home = minimalHome();
  const cases: [string, string | undefined][] = [
    ["- Time zone: UTC +9", "+09:00"],
    ["Timezone: GMT−3:30", "-03:30"],
    ["time_zone = (UTC+05:45) Kathmandu", "+05:45"],
    ["Time zone: IST (UTC+5.5)", "+05:30"],
    ["TZ: Asia/Tokyo", "Asia/Tokyo"],
    ["**Time-zone**： `Asia/Tokyo`.", "Asia/Tokyo"],
    ["Time zone: CET (Europe/Paris), mostly", "Europe/Paris"],
    ["Time zone: America/New York (UTC-5)", "America/New_York"],
    ["Time zone: Etc/GMT+9", "Etc/GMT+9"],
    ["Time zone: UTC (for now)", "UTC"],
    ["| Name | Ada |\r\n|---|---|\r\n| **Time zone** | Asia/Tokyo |\r\n", "Asia/Tokyo"],
    ["| Name | TZ |\n| :- | -: |\n| Ada | UTC+9 |", "+09:00"],
    ["## Time zone\n\nAsia/Tokyo", "Asia/Tokyo"],
    ["I live in Kyoto, and my time zone is Asia/Tokyo.", "Asia/Tokyo"],
    ["Time zone - UTC (+9)", "+09:00"],
    ["## Time zone\n\nPacific", "Pacific"],
    ["1. 🕐 Current time zone (IANA): Asia/Tokyo", "Asia/Tokyo"],
    ["Name: Ada | `TZ`: UTC, +9", "+09:00"],
    ["Name: Ada, time zone: Tokyo", "Tokyo"],
    ["Time zone\tAsia/Tokyo", "Asia/Tokyo"],
    ["-\xA0Time\xA0zone:\xA0America/New\\_York", "America/New_York"],
    ["Zeitzone: Europe/Berlin", "Europe/Berlin"],
    ["<!--\nTime zone: UTC\n-->\nTime zone: ~~Europe/Berlin~~ Asia/Tokyo", "Asia/Tokyo"],
    ["Time zone: Berlin (UTC+1)", "Europe/Berlin"],
    ["Time zone: GMT (London)", "Europe/London"],
    ["Time zone: Cordoba (UTC+1)", "+01:00"],
    ["Time zone: (UTC-05:00) Eastern Time (US & Canada)", "America/New_York"],
    ["Time zone: EST", "America/New_York"],
    ["Bob's time zone: Asia/Tokyo", undefined],
    ["Mind the time zone of each client.", undefined],
    ["Time zone: GMT/BST", "GMT/BST"],
    ["Time zone: UTC 9", "UTC 9"],
    ["Time zone: UTC+99", "UTC+99"],
    ["Time zone: Pacific Time", "Pacific Time"],
    ["- Time zone:\n- Name: Ada", undefined],
  ];
  for (const [text, zone] of cases) {
    put(`${home.root}/USER.md`, `# User\n\n${text}\n`);
    assert.equal(statedTimeZone(home), zone, text);
    assert.doesNotMatch(timeZoneWarning(home) ?? "", /two time zones/, text);
  }
  const warningWith = (line: string) => {
    put(`${home.root}/USER.md`, `- Time zone: Europe/Berlin\r\n\r\n${line}\r\n`);
    return timeZoneWarning(home);
  };
  assert.match(warningWith("**TZ:** Asia/Tokyo")!, /two time zones, Europe\/Berlin and "Asia\/Tokyo"/);
  assert.match(warningWith("| Time zone | Pacific Time |")!, /"Pacific Time"\. Europe\/Berlin is used/);
  for (const line of ["Time zone: Europe/Paris", "Bob's time zone: Asia/Tokyo", "- Time zone:"]) {
    assert.equal(warningWith(line), undefined, line);
  }
});

Deno.test("a name in a table is the cell beside or below its label", () => {
  for (const text of ["| Name | Ada |\n|-|-|\n| TZ | UTC |", "| Name | TZ |\n|-|-|\n| Ada | UTC |"]) {
    assert.equal(labelledValue(text, "Name"), "Ada");
  }
});
