import { instance } from "@viz-js/viz";
import type { Reply, Request } from "./api";

const reply = (message: Reply) => self.postMessage(message);

self.onmessage = async ({ data: { id, values } }: MessageEvent<Request>) => {
  try {
    // A new instance each time, since one that has failed stays broken.
    reply({ id, result: (await instance()).renderString(String(values[0]), { format: "svg" }) });
  } catch (error) {
    reply({ id, error: `Graphviz failed: ${error}` });
  }
};
