import { Store, useStore } from "./store";
import { formatView, parseView, type View } from "./view";

/** Browsers limit how often history may change, and dragging changes the view on every frame. */
const URL_DELAY_MS = 350;

export const view = new Store<View>({});

export const useView = <K extends keyof View>(name: K) => useStore(view, (current) => current[name]);

export function changeView(change: View) {
  view.set({ ...view.get(), ...change });
}

/** Goes to another view, which the browser's Back button undoes. */
export function navigate(next: View) {
  history.replaceState(null, "", formatView(view.get()));
  history.pushState(null, "", formatView(next));
  view.set(next);
}

export function bindViewToUrl() {
  const read = () => view.set(parseView(location.hash));
  read();
  addEventListener("popstate", read);
  let due = false;
  view.subscribe(() => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      history.replaceState(null, "", formatView(view.get()));
    }, URL_DELAY_MS);
  });
}
