// A link alone would scroll one side. This brings a passage to the top of both.
addEventListener("click", (event) => {
  const link = event.target.closest(".passage");
  if (!link) return;
  event.preventDefault();
  document.querySelectorAll(".chosen").forEach((each) => each.classList.remove("chosen"));
  for (const each of [link, document.getElementById(link.hash.slice(1))]) {
    each.classList.add("chosen");
    each.closest(".pane").scrollTop = each.offsetTop - 30;
  }
  link.closest(".sides").scrollIntoView({ block: "nearest" });
});
