/** The dashboard's style sheet. Each colour is given for light and for dark. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f4ee, #151412); --card: light-dark(#fff, #1e1d1a); --line: light-dark(#e6e2d6, #33312b);
  --ink: light-dark(#211f1a, #eeebe2); --soft: light-dark(#6b6659, #a5a092); --wash: light-dark(#f4f1e8, #292722);
  --accent: light-dark(#8a5d00, #f2c14e); --bad: light-dark(#b93221, #ff8f7d); --good: light-dark(#22703f, #7fcf9a);
  --host-0: light-dark(#e5ad22, #e9b83f); --host-1: light-dark(#33658a, #6fa5cc);
  font: 15px/1.4 -apple-system, "Segoe UI", Inter, "Noto Sans", "Liberation Sans", system-ui, sans-serif;
}
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
body { max-width: 1200px; margin: auto; padding: 36px 32px; background: var(--page); color: var(--ink); }
a { color: inherit; text-decoration: none; }
ul { padding: 0; list-style: none; }
code, kbd { font: .86em ui-monospace, Menlo, "Liberation Mono", monospace; }
code { padding: 1px 5px; border-radius: 4px; background: color-mix(in srgb, var(--soft) 13%, transparent); white-space: nowrap; }
kbd { padding: 1px 6px; border: 1px solid var(--line); border-radius: 4px; color: var(--soft); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; border-radius: 8px; }

.top { display: flex; flex-wrap: wrap; gap: 16px; align-items: end; justify-content: space-between; }
.agent { font-weight: 600; overflow-wrap: anywhere; }
.agent span { margin-left: 6px; font-weight: 400; color: var(--soft); }
h1 { margin-top: 4px; font: 400 2.4rem/1.15 ui-serif, Charter, Georgia, "Liberation Serif", serif; letter-spacing: -.01em; }
h1 span { color: var(--soft); }
.tools { display: flex; gap: 8px; width: 380px; }
.tools label { position: relative; flex: 1; }
.tools kbd { position: absolute; top: 10px; right: 10px; }
#filter:focus + kbd, .filtered .tools kbd { display: none; }
#filter, #theme { height: 40px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); color: inherit; }
#filter { width: 100%; padding: 0 14px; font: inherit; font-size: 16px; }
#filter::placeholder { color: var(--soft); }
#theme { display: grid; flex: none; place-items: center; width: 40px; cursor: pointer; }
#theme::before { content: ""; width: 12px; height: 12px; border: 2px solid var(--soft); border-radius: 50%;
  background: linear-gradient(90deg, var(--soft) 50%, transparent 50%); }

.figures { display: grid; grid-template-columns: repeat(6, 1fr); gap: 16px 0; margin: 28px 0; }
.figures a { padding: 0 0 0 18px; border-left: 1px solid var(--line); }
.figures a:first-child { padding: 0; border: 0; }
.figures b { display: block; font-size: 1.75rem; font-weight: 600; line-height: 1.15; font-variant-numeric: tabular-nums; }
.figures span { font-size: .87rem; color: var(--soft); }
.figures a:hover span, .aside a:hover, .readme:hover { color: var(--ink); text-decoration: underline; }
.zero { color: var(--soft); font-weight: 400 !important; }
#matches:not(:empty) { margin-bottom: 16px; color: var(--soft); }

main { display: grid; grid-template-columns: minmax(0, 1fr) 380px; gap: 20px; align-items: start; }
main > div { display: grid; grid-template-columns: minmax(0, 1fr); gap: 20px; }
.panel { padding: 16px 10px 10px; border: 1px solid var(--line); border-radius: 14px; background: var(--card); }
.panel > header { display: flex; gap: 12px; align-items: baseline; justify-content: space-between; padding: 0 10px 6px; }
h2 { font-size: 1.07rem; font-weight: 650; }
h3 { padding: 12px 10px 4px; font-size: .73rem; font-weight: 650; letter-spacing: .07em; text-transform: uppercase; color: var(--soft); }
.count { margin-left: 4px; font-weight: 400; }
.aside, .detail, .when, .axis, figcaption, .more > summary, .readme, footer { font-size: .84rem; color: var(--soft); }
.empty { padding: 6px 10px 10px; color: var(--soft); }
.empty strong { display: block; font-weight: 400; color: var(--ink); }
.note { margin: 4px 10px 6px; padding: 8px 12px; border-radius: 8px; font-size: .87rem; color: var(--accent);
  background: color-mix(in srgb, currentColor 9%, transparent); }
.problems .row { margin: 4px 10px 6px; padding: 8px 12px; font-size: .87rem; color: var(--bad);
  background: color-mix(in srgb, currentColor 9%, transparent); }
.good { color: var(--good); }

.row { position: relative; display: flex; gap: 12px; align-items: baseline; padding: 7px 10px; border-radius: 8px; }
.row:has(a):hover, summary:hover { background: var(--wash); }
.row a::after { content: ""; position: absolute; inset: 0; border-radius: 8px; }
.row a:focus-visible { outline: 0; }
.row a:focus-visible::after { outline: 2px solid var(--accent); outline-offset: -2px; }
.words { flex: 1; min-width: 0; }
.title { overflow-wrap: anywhere; unicode-bidi: isolate; }
.words .title { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 3; }
#health .title { display: block; }
.words .detail { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.when { white-space: nowrap; font-variant-numeric: tabular-nums; }
.late { color: var(--bad); }
.now { color: var(--accent); }
.priority { flex: none; width: 28px; border-radius: 5px; font-size: .73rem; font-weight: 650; line-height: 20px; text-align: center;
  color: var(--soft); background: color-mix(in srgb, currentColor 11%, transparent); }
.P0 { color: var(--card); background: var(--bad); }
.P1 { color: var(--accent); }
.P3 { background: none; box-shadow: inset 0 0 0 1px var(--line); }
.tag { padding: 0 8px; border: 1px solid color-mix(in srgb, currentColor 35%, transparent); border-radius: 10px; font-size: .76rem; color: var(--soft); }
.active { color: var(--host-1); }
.unblocked, .done { color: var(--good); }

summary { padding: 7px 10px; border-radius: 8px; list-style: none; cursor: pointer; }
summary::-webkit-details-marker { display: none; }
summary::before { content: ""; display: inline-block; flex: none; width: 6px; height: 6px; margin: 0 10px 1px 2px;
  border: solid var(--soft); border-width: 1.5px 1.5px 0 0; rotate: 45deg; }
[open] > summary::before { rotate: 135deg; }
.project > summary { display: flex; align-items: center; padding-block: 9px; }
.project > summary .title { flex: 1; }
.project > summary .detail { margin: 0 14px; white-space: nowrap; }
.project > :not(summary) { margin-left: 14px; padding-left: 4px; border-left: 1px solid var(--line); }
.project > .readme { display: block; margin-bottom: 8px; padding: 6px 14px; color: var(--accent); }
progress { flex: none; width: 120px; height: 6px; overflow: hidden; border: 0; border-radius: 3px; appearance: none; background: var(--line); }
progress::-webkit-progress-bar { background: var(--line); }
progress::-webkit-progress-value { background: var(--good); }
progress::-moz-progress-bar { background: var(--good); }
.filtered :is(.more > summary, .count, .note, .readme) { display: none; }

figure { padding: 8px 10px; }
svg { display: block; width: 100%; max-height: 160px; }
.host-0 { --host: var(--host-0); }
.host-1 { --host: var(--host-1); }
rect { fill: var(--host, var(--line)); }
.axis { display: flex; justify-content: space-between; margin: 6px 0 12px; font-size: .76rem; }
.key { margin-right: 18px; }
.key b { color: var(--ink); font-weight: 600; }
.key::before { content: ""; display: inline-block; width: 9px; height: 9px; margin-right: 6px; border-radius: 2px; background: var(--host); }
footer { display: flex; justify-content: space-between; margin-top: 24px; }
.keys kbd { margin-left: 10px; }
.keys kbd + kbd:nth-child(3) { margin-left: 3px; }

@media (max-width: 900px) {
  main { grid-template-columns: minmax(0, 1fr); }
  .keys, .tools kbd { display: none; }
}
@media (max-width: 640px) {
  body { padding: 20px 14px; }
  h1 { font-size: 1.85rem; }
  .tools { width: 100%; }
  .figures { grid-template-columns: repeat(3, 1fr); margin: 20px 0; }
  .figures a { padding-left: 14px; }
  .figures a:nth-child(4) { padding: 0; border: 0; }
  .figures span { font-size: .8rem; }
  .panel { padding-inline: 4px; }
  .row { gap: 9px; }
  .row:has(.when) .tag { display: none; }
  progress { width: 56px; }
}
`;
