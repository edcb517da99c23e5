/** What the backend wrote into this inline script's element, which then leaves the document. */
export function takeScriptInput(): unknown {
  const script = document.currentScript;
  script?.remove();
  return JSON.parse(decodeURIComponent(script?.dataset.input ?? 'null'));
}
