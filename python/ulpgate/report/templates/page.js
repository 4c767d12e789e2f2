"use strict";

const operation = document.getElementById("operation");

function showChosenOperation() {
  for (const element of document.querySelectorAll("[data-op]")) {
    element.hidden = operation.value !== "" && element.dataset.op !== operation.value;
  }
}

// A link like report.html?op=sort opens at that operation.
const linked = new URLSearchParams(location.search).get("op");
if ([...(operation?.options ?? [])].some((option) => option.value === linked)) {
  operation.value = linked;
  showChosenOperation();
}

// What is packed was rendered and escaped with the rest of the page.
async function unpack(holder) {
  const bytes = Uint8Array.from(atob(holder.dataset.packed), (byte) => byte.charCodeAt(0));
  delete holder.dataset.packed;
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  holder.innerHTML = await new Response(stream).text();
  holder.dispatchEvent(new Event("unpacked", { bubbles: true }));
  showChosenOperation();
}

function filterRows(box) {
  const words = box.value.toLowerCase().split(/\s+/);
  for (const group of box.nextElementSibling.querySelectorAll("tbody")) {
    const text = group.textContent.toLowerCase();
    group.hidden = !words.every((word) => text.includes(word));
  }
}

// Closed drawers stay in a row on top, and the one last opened comes right below them.
let place = 1000000;
document.addEventListener("click", (event) => {
  event.target.closest("summary")?.parentNode.style.setProperty("--place", --place);
});

// `toggle` does not bubble, so it is caught on its way down.
document.addEventListener(
  "toggle",
  (event) => event.target.querySelectorAll(":scope > [data-packed]").forEach(unpack),
  true,
);

document.addEventListener("input", (event) => {
  if (event.target.type === "search") filterRows(event.target);
  if (event.target !== operation) return;
  showChosenOperation();
  for (const drawer of document.querySelectorAll("details[data-op]")) {
    drawer.open = drawer.dataset.op === operation.value;
  }
});
