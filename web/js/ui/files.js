// The two ways to hand over files.

import { h } from "../lib/dom.js";

/**
 * A hidden input, whose `click()` asks for files.
 * @param {{ name?: string, multiple?: boolean }} properties
 * @param {(files: File[]) => void} onFiles
 */
export function fileChooser(properties, onFiles) {
  const chooser = h("input", { type: "file", hidden: true, ...properties });
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    // Otherwise the same file could not be chosen twice running.
    chooser.value = "";
    if (files.length) onFiles(files);
  };
  return chooser;
}

/**
 * The whole window takes files, so that a near miss does not make the browser open them.
 * @param {HTMLElement} page It has the class `dragging` meanwhile.
 * @param {(files: File[], target: EventTarget | null) => void} onFiles
 * @param {AbortSignal} lifetime
 */
export function watchDrops(page, onFiles, lifetime) {
  /** @param {DragEvent} event */
  function drag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    page.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files.length)
      onFiles([...event.dataTransfer.files], event.target);
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, drag, { signal: lifetime });
  }
}
