export function create(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (textContent, onclick) => create("button", { type: "button", className: "dv-button", textContent, onclick });

export function onControlEnter(field, act) {
  field.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) act();
  };
}

// As Python's `str.format`, for the words of the interface.
export const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
