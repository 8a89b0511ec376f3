// In a draft, no fold or tab hides a failure: each bears a mark, and a fold opens once.
const announced = new WeakSet();

onPage(() => {
  for (const title of all("[data-holds-failure]")) title.removeAttribute("data-holds-failure");
  for (const failure of all("[data-failing], .dv-fault", article)) {
    const folds = all("details", article).filter((fold) => fold.contains(failure));
    for (const title of [...tabsOf(failure), ...folds.map((fold) => fold.querySelector("summary"))])
      title?.toggleAttribute("data-holds-failure", true);
    for (const fold of folds.filter((each) => !announced.has(each))) {
      announced.add(fold);
      fold.open = true;
    }
  }
});
