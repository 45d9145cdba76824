import { type ReactNode, useEffect, useState } from "react";
import { upload } from "../api/files";
import { Dialog, Problem } from "../ui/parts";
import { navigate } from "../view/navigation";
import { Store, useStore } from "../view/store";

const opening = new Store<{ name: string; error?: string } | undefined>(undefined);

export async function openFile(file: File | undefined) {
  if (!file) return;
  opening.set({ name: file.name });
  const { data, error } = await upload(file);
  opening.set(data ? undefined : { name: file.name, error });
  if (data) navigate({ recording: data.id });
}

/** The whole page takes a dropped recording. */
export function DropTarget({ children }: { children: ReactNode }) {
  const [over, setOver] = useState(false);
  const file = useStore(opening);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      if (event.type === "drop") openFile(event.dataTransfer.files[0]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    return () => listening.abort();
  }, []);
  return (
    <>
      {children}
      {over && <div className="drop">Drop a recording to open it</div>}
      {file && (
        <Dialog
          title={`${file.error ? "Cannot open" : "Opening"} ${file.name}`}
          onClose={() => opening.set(undefined)}
        >
          {file.error ? <Problem>{file.error}</Problem> : <progress aria-label="Uploading" />}
        </Dialog>
      )}
    </>
  );
}
