// What outlasts a reload of this tab.

export function recall(name, fallback) {
  return JSON.parse(sessionStorage.getItem(name)) ?? fallback;
}

export function keep(name, value) {
  sessionStorage.setItem(name, JSON.stringify(value ?? null));
}

/** An input or a select that comes back as it was left. */
export function kept(control) {
  control.value = recall(control.id, control.value);
  addEventListener("pagehide", () => keep(control.id, control.value));
  return control;
}

/** The server's name for this tab. It is stored only during a reload, so a copy gets its own. */
export const page = recall("page", crypto.randomUUID());
addEventListener("pageshow", () => keep("page", null));
addEventListener("pagehide", () => keep("page", page));
