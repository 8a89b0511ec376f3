// The language switch keeps the reader's place: the step linked to, or else the one in view.
(() => {
  const inView = (element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && bottom > 48 && top < innerHeight;
  };

  function place() {
    const target = document.querySelector(".dv-step:target, .dv-derivation:target, .dv-evidence:target");
    if (target && inView(target)) return target;
    if (!scrollY) return null;
    const steps = [...document.querySelectorAll(".dv-step, .dv-evidence")].filter((step) => step.offsetHeight);
    const opened = steps.find((step) => inView(step) && step.querySelector('[aria-expanded="true"]'));
    return opened ?? steps.find(inView) ?? steps.findLast((step) => step.getBoundingClientRect().top < 0);
  }

  for (const link of document.querySelectorAll(".book-language")) {
    for (const event of ["pointerdown", "focus", "click"]) {
      link.addEventListener(event, () => {
        const id = place()?.id;
        link.href = link.href.split("#")[0] + (id ? `#${id}` : "");
      });
    }
  }
})();
