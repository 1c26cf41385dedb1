// Get files from the user, send them to the server, and wait while it reads them.
"use strict";
{
  const R = (window.Reseed ??= {});
  const MOST_FILES = 501; // one more than the server takes, so that it says why without a whole disk being listed

  const hidden = (path) => path.split("/").some((part) => part.startsWith("."));
  const inFolder = (path) => path.replace(/^\/?[^/]+\//, "");

  async function walk(entry, found) {
    if (found.length >= MOST_FILES) return;
    if (entry.isFile)
      return found.push({ path: entry.fullPath, file: await new Promise((...ends) => entry.file(...ends)) });
    const reader = entry.createReader();
    for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
      for (const child of batch) if (!hidden(child.name)) await walk(child, found);
    }
  }

  /** The files of a drop as [{name, file}], with folders opened. Call it before the drop event ends. */
  R.droppedFiles = async (transfer) => {
    const entries = [...transfer.items].map((item) => item.webkitGetAsEntry?.()).filter(Boolean);
    if (!entries.some((entry) => entry.isDirectory))
      return [...transfer.files].map((file) => ({ name: file.name, file }));
    const found = [];
    for (const entry of entries) await walk(entry, found);
    return found.map(({ path, file }) => ({
      name: entries.length === 1 ? inFolder(path) : path.slice(1),
      file,
    }));
  };

  /** Show the system's file chooser. `attributes` are those of a file input. */
  R.chooseFiles = (attributes, onChosen) => {
    const input = R.el("input", { type: "file", hidden: "", "data-chooser": "", ...attributes });
    input.onchange = () => {
      const files = [...input.files].map((file) => ({
        name: inFolder(file.webkitRelativePath) || file.name,
        file,
      }));
      onChosen(files.filter(({ name, file }) => !(file.webkitRelativePath && hidden(name))));
    };
    document.querySelector("[data-chooser]")?.remove();
    (document.querySelector("dialog[open]") ?? document.body).appendChild(input).click();
  };

  async function put(path, body, signal) {
    const response = await fetch(`${R.root}_reseed/${path}`, { method: "PUT", body, signal }).catch(() => {
      throw new Error("The upload broke off: check that the file is still there and the server is running.");
    });
    if (response.ok) return;
    const { error } = await response.json().catch(() => ({}));
    throw new Error(error ?? `The server, or a proxy before it, refused the upload (${response.status}).`);
  }

  /** Upload in pieces, and return the secret by which the server knows the files. */
  R.upload = async (files, { beside, signal, onProgress }) => {
    const sizes = files.slice(0, MOST_FILES).map(({ name, file }) => ({ name, size: file.size }));
    const total = sizes.reduce((sum, { size }) => sum + size, 0);
    const { source, piece } = await R.ask("uploads", { files: sizes, beside });
    const discard = () => navigator.sendBeacon(`${R.root}_reseed/uploads/${source}/discard`);
    addEventListener("pagehide", discard);
    try {
      let done = 0;
      for (const [number, { file }] of files.entries()) {
        for (let offset = 0; offset < file.size; offset += piece) {
          const part = file.slice(offset, offset + piece);
          await put(`uploads/${source}/${number}/${offset}`, part, signal);
          onProgress((done += part.size), total);
        }
      }
      signal.throwIfAborted();
      return source;
    } catch (error) {
      discard();
      throw error;
    } finally {
      removeEventListener("pagehide", discard);
    }
  };

  /** Have a source read. Returns {data}, or {refusal, fields} and perhaps {option, choices}. */
  R.readSource = async ({ source, options }, { signal, onProgress }) => {
    const { read } = await R.ask("reads", { source, options });
    for (;;) {
      const status = await R.ask(`reads/${read}`);
      if (signal.aborted) await R.ask(`reads/${read}/cancel`, {});
      signal.throwIfAborted();
      if (status.data || status.refusal) return status;
      onProgress(status.done, status.total);
    }
  };
}
