"use strict";

// Opening hundreds of plots at each key would make typing slow.
const MOST_OPENED = 60;

document.getElementById("find").addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/).filter(Boolean);
  let count = 0;
  for (const plot of document.querySelectorAll(".operation figure")) {
    const name = plot.querySelector("figcaption").textContent.toLowerCase();
    plot.hidden = !words.every((word) => name.includes(word));
    count += !plot.hidden;
  }
  for (const drawer of document.querySelectorAll(".operation")) {
    drawer.hidden = !drawer.querySelector("figure:not([hidden])");
    drawer.open = words.length > 0 && count <= MOST_OPENED;
  }
  document.getElementById("found").textContent = words.length ? `${count} found` : "";
});
