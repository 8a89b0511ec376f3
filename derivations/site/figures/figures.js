// Shows the frame that a figure's sliders name. Every frame was worked out when the site was built.
(() => {
  const FINGER = 26; // in the units of the drawing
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
    const frameAt = (notches) => frames[notches.reduce((at, notch, i) => at * values[i].length + notch, 0)];
    let timer;

    function show(notches) {
      const frame = frameAt(notches);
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

    // A drag takes the nearest handle, and sets its slider to the notch that brings it closest.
    for (const svg of new Set(all("[data-slider]").map((handle) => handle.ownerSVGElement))) {
      const handles = [...svg.querySelectorAll("[data-slider]")];
      const least = (items, size) => items.reduce((a, b) => (size(b) < size(a) ? b : a));
      const distance = (event, handle, notches) => {
        const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
        const [x, y] = shape(handle, frameAt(notches))[0];
        return Math.hypot(x - at.x, y - at.y);
      };
      let held;
      const follow = (event) => {
        const moved = Number(held.dataset.slider);
        const settings = values[moved].map((_, notch) => current().map((now, i) => (i === moved ? notch : now)));
        choose(least(settings, (notches) => distance(event, held, notches)));
      };
      svg.classList.add("dv-draggable");
      // A finger that lands on a handle drags it. Anywhere else it scrolls the page, or taps.
      let dragging = false;
      svg.addEventListener("pointerdown", (event) => {
        held = least(handles, (handle) => distance(event, handle, current()));
        dragging = event.pointerType === "mouse" || distance(event, held, current()) < FINGER;
        if (dragging) svg.setPointerCapture(event.pointerId);
      });
      svg.addEventListener("touchmove", (event) => dragging && event.preventDefault(), { passive: false });
      svg.addEventListener("pointermove", (event) => dragging && follow(event));
      svg.addEventListener("lostpointercapture", () => { dragging = false; });
      svg.addEventListener("click", (event) => held && follow(event));
    }
    figure.querySelector("fieldset").disabled = false;
  }

  function offerRetry(figure) {
    const { words } = JSON.parse(document.getElementById("dv-settings").textContent);
    const note = Object.assign(document.createElement("p"), { className: "dv-figure-note", role: "alert" });
    const retry = Object.assign(document.createElement("button"), { className: "dv-retry", textContent: words.retry });
    retry.onclick = () => { note.remove(); start(figure).catch(() => offerRetry(figure)); };
    note.append(words.figure_not_loaded, retry);
    figure.querySelector(".dv-dashboard").append(note);
  }

  // A reader who tabs through the page must find the sliders ready, so a key loads them too.
  const waiting = new Set(), seen = new WeakSet();
  const wake = (figure) => waiting.delete(figure) && start(figure).catch(() => offerRetry(figure));
  const near = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && wake(entry.target)),
    { rootMargin: "1000px" });
  function watchFigures() {
    for (const figure of document.querySelectorAll(".dv-figure[data-frames]")) {
      if (seen.has(figure)) continue;
      seen.add(figure);
      waiting.add(figure);
      near.observe(figure);
    }
  }
  watchFigures();
  document.addEventListener("dv-changed", watchFigures); // a preview has redrawn one
  addEventListener("keydown", () => waiting.forEach(wake), { once: true });
})();
