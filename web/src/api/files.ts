import { fromJson } from "@bufbuild/protobuf";
import type { Result } from "./connection";
import { apiUrl, post } from "./http";
import { RecordingInfoSchema } from "./schema";

export const downloadUrl = (recording: string) => apiUrl(`file/${encodeURIComponent(recording)}`);

export async function upload(file: File): Promise<Result<"recording">> {
  try {
    const { json, error } = await post("file", file);
    return error === undefined ? { data: fromJson(RecordingInfoSchema, json) } : { error };
  } catch {
    return {
      error:
        "The upload broke off. Check that it is a file, that the server is running, and that any proxy allows its size.",
    };
  }
}
