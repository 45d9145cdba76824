import { fromJson } from "@bufbuild/protobuf";
import type { Result } from "./connection";
import { RecordingInfoSchema } from "./schema";

export const downloadUrl = (recording: string) => `/api/v1/file/${encodeURIComponent(recording)}`;

export async function upload(file: File): Promise<Result<"recording">> {
  try {
    const response = await fetch("/api/v1/file", {
      method: "POST",
      headers: { "Content-Type": "application/octet-stream" },
      body: file,
    });
    const body = await response.json();
    return response.ok ? { data: fromJson(RecordingInfoSchema, body) } : { error: body.error.message };
  } catch {
    return { error: "The upload broke off. Check that it is a file and that the server is running." };
  }
}
