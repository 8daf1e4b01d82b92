// Ranks the pages in Sphinx's index. Sphinx's own ranking requires every word,
// so it finds nothing for an error that holds the reader's class names.
"use strict";

const stemmer = new Stemmer();
const QUESTION_WORDS = /为什么|怎么办|怎么样|怎么|怎样|如何|什么|请问|是否|能否|[吗呢的了]/g;
const WEIGHTS = { title: 2.2, heading: 1.2, opening: 1.2, body: 1, message: 3 };

// Splits text as `English.split` in search.py does.
function words(text) {
  const found = [];
  for (const [run] of text.toLowerCase().matchAll(/\w+|[\u4e00-\u9fff]+/g)) {
    if (/\w/.test(run)) {
      const parts = run.includes("_") ? run.split("_") : [];
      const kept = [run, ...parts].filter((w) => !/^\d*$/.test(w) && !stopwords.has(w));
      found.push(...kept.map((word) => stemmer.stemWord(word)));
    } else {
      found.push(...run);
      for (let i = 2; i <= run.length; i++) found.push(run.slice(i - 2, i));
    }
  }
  for (const [, dotted] of text.toLowerCase().matchAll(/(?=\b(\w+\.\w+))/g)) {
    found.push(stemmer.stemWord(dotted));
  }
  return new Set(found);
}

// Runs of three words identify a message, whatever names stand between them.
function phrases(text) {
  const all = text.toLowerCase().match(/[a-z_]\w*/g) ?? [];
  return new Set(all.slice(2).map((_, i) => all.slice(i, i + 3).join(" ")));
}

const sum = (items, value) => [...items].reduce((total, item) => total + value(item), 0);
const rarity = (count, total) => Math.log(1 + (total - count + 0.5) / (count + 0.5));

function loadPages({ docnames, titles, terms, titleterms }) {
  const pages = docnames.map((name, i) => ({
    name,
    text: titles[i],
    summary: SEARCH_PAGES[name].opening,
    title: words(titles[i]),
    opening: words(SEARCH_PAGES[name].opening),
    messages: SEARCH_PAGES[name].messages.map(phrases),
    heading: new Set(),
    body: new Set(),
  }));
  for (const [field, index] of [["body", terms], ["body", titleterms], ["heading", titleterms]]) {
    for (const [term, found] of Object.entries(index)) {
      for (const i of [found].flat()) pages[i][field].add(term);
    }
  }
  return pages;
}

function rank(query, pages) {
  const terms = [...words(query.replace(QUESTION_WORDS, " "))];
  const count = (test) => pages.filter(test).length;
  const known = new Map();
  for (const term of terms) {
    const holders = count((page) => page.body.has(term));
    // Chinese characters and their pairs overlap, so each says less than a word.
    const share = /\w/.test(term) ? 1 : term[1] ? 0.6 : 0.15;
    if (holders) known.set(term, share * rarity(holders, pages.length));
  }
  // The parts of an API name matter little when the whole name is known.
  for (const [name] of query.toLowerCase().matchAll(/\w+_\w+/g)) {
    if (!known.has(stemmer.stemWord(name))) continue;
    for (const part of words(name.replaceAll("_", " "))) {
      if (known.has(part)) known.set(part, known.get(part) / 4);
    }
  }
  const quoted = new Map();
  for (const phrase of phrases(query)) {
    const holders = count((page) => page.messages.some((m) => m.has(phrase)));
    if (holders) quoted.set(phrase, rarity(holders, pages.length));
  }
  const whole = terms.some((term) => term[1]) ? terms.filter((term) => term[1]) : terms;
  if (!quoted.size && whole.filter((term) => known.has(term)).length < whole.length / 4) {
    return [];
  }

  const typicalSize = sum(pages, (page) => page.body.size) / pages.length;
  const queryWeight = sum(known.values(), (weight) => weight) || 1;
  for (const page of pages) {
    const inField = (field) =>
      WEIGHTS[field] * sum(known, ([term, weight]) => (page[field].has(term) ? weight : 0));
    const inMessage = (message) =>
      sum(quoted, ([phrase, weight]) => (message.has(phrase) ? weight : 0));
    const entry = page.name.startsWith("errors/") ? 1 : 0.45;
    const inBody = inField("body");
    const coverage = inBody / queryWeight;
    const byWords =
      inBody / (0.7 + (0.3 * page.body.size) / typicalSize) +
      sum(["title", "heading", "opening"], inField);
    const byMessage = Math.max(0, ...page.messages.map(inMessage));
    page.score = coverage * byWords + WEIGHTS.message * entry * byMessage;
  }
  const best = Math.max(...pages.map((page) => page.score));
  return pages.filter((page) => page.score > best / 10).sort((a, b) => b.score - a.score);
}

Search.query = (query) => {
  const results = rank(essenceOf(query), loadPages(Search._index)).slice(0, 15);
  for (const page of results) {
    const item = Search.output.appendChild(document.createElement("li"));
    const link = item.appendChild(document.createElement("a"));
    link.href = `${page.name}.html`;
    link.textContent = page.text;
    item.appendChild(document.createElement("p")).textContent = page.summary;
  }
  _finishSearch(results.length);
  Search.status.hidden = true;
  document.getElementById("no-match").hidden = results.length > 0;
};
