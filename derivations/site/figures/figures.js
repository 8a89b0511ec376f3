// Shows the frame that a figure's sliders name. Every frame was worked out when the site was built.
(() => {
  const load = (src) => new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src, onerror: reject });
    script.onload = () => resolve(script.figure);
    document.head.append(script);
  });

  async function start(figure) {
    const [{ values, shapes, frames }] = await Promise.all(
      [figure.dataset.frames, figure.dataset.library].map(load));
    const all = (selector) => [...figure.querySelectorAll(selector)];
    const sliders = all("input"), play = figure.querySelector("[data-play]");
    const line = d3.line().defined(Boolean);
    const shape = (mark, frame) => shapes[frame[0][mark.dataset.mark]];
    let timer;

    function show(notches) {
      const frame = frames[notches.reduce((at, notch, i) => at * values[i].length + notch, 0)];
      sliders.forEach((slider, i) => {
        slider.value = notches[i];
        slider.nextElementSibling.textContent = values[i][notches[i]];
        slider.setAttribute("aria-valuetext", values[i][notches[i]]);
      });
      for (const mark of all("[data-mark]")) mark.setAttribute("d", line(shape(mark, frame)) ?? "");
      all("dd").forEach((reading, i) => { reading.textContent = frame[1][i]; });
    }
    function stop() {
      timer = clearInterval(timer);
      play?.setAttribute("aria-pressed", false);
    }
    const choose = (notches) => { stop(); show(notches); };
    const current = () => sliders.map((slider) => slider.valueAsNumber);

    figure.addEventListener("input", () => choose(current()));
    for (const button of all("[data-notches]")) {
      button.addEventListener("click", () => choose(button.dataset.notches.split(",").map(Number)));
    }
    play?.addEventListener("click", () => {
      if (timer) return stop();
      const rest = current().slice(1);
      let notch = 0;
      show([notch, ...rest]);
      play.setAttribute("aria-pressed", true);
      timer = setInterval(() => (++notch < values[0].length ? show([notch, ...rest]) : stop()), 350);
    });

    // A drag picks the frame whose handle is nearest. A touch that scrolls the page picks none.
    for (const handle of all(".dv-moving-handle")) {
      const svg = handle.ownerSVGElement;
      const follow = (event) => {
        const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
        const distances = frames.map((frame) => {
          const [x, y] = shape(handle, frame)[0];
          return Math.hypot(x - at.x, y - at.y);
        });
        let index = distances.indexOf(Math.min(...distances));
        choose(values.reduceRight((notches, { length }) => {
          notches.unshift(index % length);
          index = Math.floor(index / length);
          return notches;
        }, []));
      };
      svg.classList.add("dv-draggable");
      svg.addEventListener("click", follow);
      svg.addEventListener("pointermove", (event) => {
        const sideways = Math.abs(event.movementX) > Math.abs(event.movementY);
        if (event.buttons && (event.pointerType === "mouse" || sideways)) follow(event);
      });
    }
    figure.querySelector("fieldset").disabled = false;
  }

  // A reader who tabs through the page must find the sliders ready, so a key loads them too.
  const waiting = new Set(document.querySelectorAll(".dv-figure[data-frames]"));
  const wake = (figure) => waiting.delete(figure) && start(figure);
  const near = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && wake(entry.target)),
    { rootMargin: "1000px" });
  waiting.forEach((figure) => near.observe(figure));
  addEventListener("keydown", () => waiting.forEach(wake), { once: true });
})();
