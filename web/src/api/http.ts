/** Relative to the page, which a proxy may serve under a path. */
export const apiUrl = (path: string) => `api/v1/${path}`;

/** How soon a script that could not be fetched is tried again. */
export const REFETCH_MS = 1000;

/** The status and JSON of the answer. Throws if the server cannot be reached. */
export async function post(path: string, body: BodyInit = "") {
  const response = await fetch(apiUrl(path), { method: "POST", body });
  const json = await response.json();
  return { status: response.status, json, error: json.error?.message as string | undefined };
}
