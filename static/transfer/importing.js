// The import form sends the file again with each change, and with the meanings that were chosen for its words.

const form = document.querySelector("#import");
const { file, map } = form.elements;
const plan = form.querySelector("#plan");

// A browser says nothing when a file is chosen a second time, and will not send one that has changed on disk since it
// was chosen. So the input is given a copy, which also makes sure that the file imported is the one that was planned.
file.addEventListener("change", async (event) => {
  event.stopPropagation();
  plan.replaceChildren();
  const [chosen] = file.files;
  if (!chosen) return;
  const copies = new DataTransfer();
  copies.items.add(new File([await chosen.arrayBuffer()], chosen.name));
  if (file.files[0] !== chosen) return;
  file.files = copies.files;
  form.dispatchEvent(new Event("change"));
});

// Only what a person has changed is sent, so that nothing else is remembered as the team's choice.
plan.addEventListener("change", ({ target: { dataset, value } }) => {
  const chosen = JSON.parse(map.value || "{}");
  chosen[dataset.kind] = { ...chosen[dataset.kind], [dataset.word]: value };
  map.value = JSON.stringify(chosen);
});

form.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (plan.querySelector("[data-imported]")) map.value = "";
  if (!plan.contains(detail.requestConfig.triggeringEvent?.target) && !plan.contains(document.activeElement)) {
    plan.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
});
