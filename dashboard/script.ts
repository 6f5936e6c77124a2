/** The dashboard's filter, keys and theme switch. The page reads in full without them. */
export const SCRIPT = String.raw`
const all = (selector) => [...document.querySelectorAll(selector)];
const filter = document.getElementById("filter");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const rows = all(".row").map((row) => [row, plain(row.textContent + " " + row.dataset.keywords)]);

filter.addEventListener("input", () => {
  const words = plain(filter.value).split(/\s+/).filter(Boolean);
  const isOn = words.length > 0;
  const found = new Set();
  for (const [row, text] of rows) {
    row.hidden = !words.every((word) => text.includes(word));
    if (!row.hidden) found.add(row.querySelector("a")?.href ?? row);
  }
  for (const part of all(".panel, .group, .more")) part.hidden = isOn && !part.querySelector(".row:not([hidden])");
  for (const fold of all("details")) fold.open = isOn;
  document.body.classList.toggle("filtered", isOn);
  document.getElementById("matches").textContent = !isOn ? "" : found.size === 1 ? "1 match" : (found.size || "No") + " matches";
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = event.target === filter;
  const stops = () => all("main a.title, main summary").filter((stop) => stop.checkVisibility());
  const step = isTyping ? { ArrowDown: 1, Enter: 1 }[event.key] : { j: 1, k: -1 }[event.key];
  if (step) (stops()[stops().indexOf(event.target) + step] ?? (step < 0 ? filter : event.target)).focus();
  else if (event.key === "/" && !isTyping) filter.select(), filter.focus();
  else if (event.key === "Escape") {
    filter.value = "";
    filter.dispatchEvent(new Event("input"));
    filter.blur();
  } else return;
  event.preventDefault();
});

document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
`;
