// A question that must be answered before anything else.

import { el } from "./dom.js";

/**
 * Gives true for yes, which needs each required field to be filled. The focus starts on no, and Escape is no too.
 * @param {{title: string, yes: string, no?: string}} question
 * @param {...Child} explanation
 * @returns {Promise<boolean>}
 */
export function ask({ title, yes, no = "Cancel" }, ...explanation) {
  const refuse = el("button", { autofocus: true, type: "button", onclick: () => dialog.close() }, no);
  const agree = el("button", { className: "primary", type: "button", onclick: () => body.reportValidity() && dialog.close("yes") }, yes);
  /** @type {HTMLFormElement} */
  const body = el("form", "stack", el("h2", "", title), ...explanation, el("div", "row end", refuse, agree));
  const dialog = el("dialog", { ariaLabel: title }, body);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
