
// The baseline that the reader picks. A page cannot hold the ratios for every pair of machines, so
// they are worked out here, by the rules of ratios.py.

const ENOUGH_ROUNDS = 3;
const ONE_SIDED_FIVE_PERCENT = 1.645;

function roundsOf(side) {
  const rounds = side.dataset.rounds.split(" ").map((round) => round.split(",").map(Number));
  return rounds.map(([time, noise]) => ({ time, noise })).sort((a, b) => a.time - b.time);
}

function spanOf(rounds, widen) {
  const half = (rounds.length - 1) / 2;
  return [
    (rounds[Math.floor(half)].time + rounds[Math.ceil(half)].time) / 2,
    Math.min(...rounds.map(({ time, noise }) => time / (1 + noise * widen))),
    Math.max(...rounds.map(({ time, noise }) => time * (1 + noise * widen))),
  ];
}

function isClearlySlower(slow, fast) {
  if (Math.min(slow.length, fast.length) < ENOUGH_ROUNDS) {
    const least = Math.min(...slow.map(({ time, noise }) => time * (1 - noise)));
    return fast.every(({ time, noise }) => least > time * (1 + noise));
  }
  const upsets = slow.flatMap((one) => fast.filter((other) => other.time >= one.time)).length;
  const pairs = slow.length * fast.length;
  const deviation = Math.sqrt((pairs * (slow.length + fast.length + 1)) / 12);
  return (pairs / 2 - upsets - 0.5) / deviation > ONE_SIDED_FIVE_PERCENT;
}

function spanRatio(over, under) {
  const [low, high] = [over[1] / under[2], over[2] / under[1]];
  return { value: over[0] / under[0], low, high, tied: low <= 1 && 1 <= high };
}

// A mean has a span, and a single case has its rounds.
function speedupOf(side, baseline) {
  if (side.dataset.span) {
    return spanRatio(...[baseline, side].map((each) => each.dataset.span.split(" ").map(Number)));
  }
  const [over, under] = [baseline, side].map(roundsOf);
  const widen = Math.min(over.length, under.length) < ENOUGH_ROUNDS;
  const ratio = spanRatio(spanOf(over, widen), spanOf(under, widen));
  const [slow, fast] = ratio.value >= 1 ? [over, under] : [under, over];
  return { ...ratio, tied: !isClearlySlower(slow, fast) };
}

const figures = new Intl.NumberFormat("en-US", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
  roundingMode: "halfEven",
}).format;

// As the macro `ratio` of parts.html. It holds only numbers.
function ratioHtml({ value, low, high, tied }) {
  const within = Number(document.getElementById("machines").dataset.levelWithin);
  const spread = `<span class="faint">(${figures(low)}–${figures(high)})</span>`;
  if (!tied) return `<b>${figures(value)}×</b> ${spread}`;
  const isLevel = low >= 1 / within && high <= within;
  const [kind, words] = isLevel ? ["level", "level"] : ["noisy", "too noisy to tell"];
  return `${figures(value)}× ${spread} <span class="tie ${kind}">${words}</span>`;
}

function showSpeedups(part, chosen) {
  for (const group of part.querySelectorAll("[data-sides]")) {
    const sides = [...group.querySelectorAll("[data-machine]")];
    const wanted = sides.find((side) => side.dataset.machine === chosen);
    // A chart that lacks the baseline uses its first machine, and a table's row has no ratios.
    const baseline = wanted ?? (group.matches("tr") ? undefined : sides[0]);
    for (const side of sides) {
      const ratio = baseline && side !== baseline ? speedupOf(side, baseline) : undefined;
      const role = wanted ? "baseline" : "baseline of this chart only";
      side.className = !ratio || ratio.tied ? "" : ratio.value > 1 ? "faster" : "slower";
      side.querySelector(".speedup").innerHTML = ratio ? ratioHtml(ratio) : baseline ? role : "";
    }
  }
}

for (const comparison of document.querySelectorAll(".comparison")) {
  const menu = comparison.querySelector(".baseline select");
  menu?.addEventListener("input", () => showSpeedups(comparison, menu.value));
  // A table is packed with the ratios to the first baseline.
  comparison.addEventListener("unpacked", (event) => {
    if (menu?.selectedIndex) showSpeedups(event.target, menu.value);
  });
}
