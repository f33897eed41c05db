// Exact odds for the highest dice of a mixed pool, counted in whole numbers.
//
// Let W(t)[a][x] be the number of rolls in which exactly a dice show more than t, by x in all.
// The lowest die kept shows t just when fewer than k dice are above t, but not fewer than k are
// above t - 1. The dice kept then total k t + x. So the count for each t is the rolls in W(t)
// less those in W(t - 1), where each of the a dice is above t by one less.
"use strict";

dicepress.odds = (() => {
  // Add to `into` the counts of `from`, each raised by every number from 1 to `faces`.
  function addRaised(into, from, faces) {
    let run = 0n;
    for (let x = 1; x < from.length + faces; x++) {
      if (x <= from.length) run += from[x - 1];
      if (x > faces) run -= from[x - 1 - faces];
      into[x] = (into[x] ?? 0n) + run;
    }
    return into;
  }

  function above(sizes, keep, level) {
    let ways = [[1n]];
    for (const size of sizes) {
      const low = BigInt(Math.min(size, level));
      const next = ways.map((counts) => counts.map((count) => count * low));
      for (let a = 0; size > level && a < Math.min(ways.length, keep - 1); a++) {
        next[a + 1] = addRaised(next[a + 1] ?? [0n], ways[a], size - level);
      }
      ways = next;
    }
    return ways;
  }

  // How many rolls give each total, from 0 up.
  function totals(sizes, keep) {
    if (keep >= sizes.length) return sizes.reduce((sum, size) => addRaised([0n], sum, size), [1n]);
    const largest = [...sizes].sort((a, b) => b - a).slice(0, keep);
    const counts = Array(largest.reduce((a, b) => a + b) + 1).fill(0n);
    let before = [];
    for (let level = 1; level <= largest[keep - 1]; level++) {
      const now = above(sizes, keep, level);
      const base = keep * level;
      now.forEach((row) => row.forEach((ways, x) => ways && (counts[base + x] += ways)));
      before.forEach((row, a) => row.forEach((ways, x) => ways && (counts[base + x - a] -= ways)));
      before = now;
    }
    return counts;
  }

  function roll(sizes, keep) {
    const counts = totals(sizes, keep);
    const tails = [...counts, 0n];
    for (let total = counts.length - 1; total >= 0; total--) tails[total] += tails[total + 1];
    return {
      rolls: tails[0],
      lowest: counts.findIndex(Boolean),
      highest: counts.length - 1,
      sum: counts.reduce((sum, ways, total) => sum + ways * BigInt(total), 0n),
      atLeast: (total) => tails[Math.max(total, 0)] ?? 0n,
    };
  }

  // Halves round up, as in the book.
  function decimal(top, bottom, digits) {
    const scaled = (2n * top * 10n ** BigInt(digits) + bottom) / (2n * bottom);
    const text = String(scaled).padStart(digits + 1, "0");
    return digits ? `${text.slice(0, -digits)}.${text.slice(-digits)}` : text;
  }

  // Only a certainty prints as 100% or 0%.
  function percent(top, bottom, digits) {
    const text = decimal(100n * top, bottom, digits);
    const steps = 10n ** BigInt(digits);
    if (top > 0n && Number(text) === 0) return `<${decimal(1n, steps, digits)}%`;
    if (top < bottom && Number(text) === 100) return `>${decimal(100n * steps - 1n, steps, digits)}%`;
    return `${text}%`;
  }

  function fraction(top, bottom) {
    let [common, rest] = [bottom, top];
    while (rest) [common, rest] = [rest, common % rest];
    return bottom === common ? `${top / common}` : `${top / common}/${bottom / common}`;
  }

  return { roll, decimal, percent, fraction };
})();
