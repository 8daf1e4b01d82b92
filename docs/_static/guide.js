"use strict";

// The part of a paste worth searching for: the last exception in a traceback.
// A search box has already turned its line breaks into spaces.
function essenceOf(paste) {
  const heads = paste.matchAll(/\b(?:[A-Z]\w{0,60})?(?:Error|Exception|Warning): /g);
  const last = [...heads].at(-1);
  const start = last && paste.length > 300 ? last.index : 0;
  return paste.slice(start, start + 600).split(/-{10,}|For simplicity, JAX/)[0].trim();
}

// Servers refuse long URLs, so shorten a paste before it becomes one.
document.addEventListener("submit", ({ target }) => {
  if (target.q) target.q.value = essenceOf(target.q.value);
});

// The other language has the same section ids, so the switch can keep the place.
const languageSwitch = document.querySelector(".language-switch");
languageSwitch.addEventListener("click", () => {
  const sections = [...document.querySelectorAll("article section section")];
  const top = (section) => section.getBoundingClientRect().top;
  // A section near the end of a page cannot scroll up to the top.
  const asked = sections.find((section) => `#${section.id}` === location.hash);
  const inView = asked && top(asked) >= 0 && top(asked) < innerHeight;
  const current = inView ? asked : sections.findLast((section) => top(section) < 120);
  languageSwitch.hash = current?.id ?? "";
  languageSwitch.search = location.search;
});

// Let a keyboard reach whatever scrolls sideways.
for (const block of document.querySelectorAll("article pre, .table-wrapper")) {
  block.tabIndex = 0;
}
