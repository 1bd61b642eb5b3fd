// The files that were packed into this page, each gzipped and in Base64.

function elements() {
  if (!document.getElementById("whole")) throw new Error("This copy of the page is cut short. Download it again.");
  return [...document.querySelectorAll("script[data-file]")];
}

// Those of one folder, still packed, so that a Worker can be given the work of unpacking them.
export const packedFolder = (folder) =>
  Object.fromEntries(
    elements()
      .filter(({ dataset }) => dataset.file.startsWith(folder))
      .map(({ dataset, textContent }) => [dataset.file.slice(folder.length), textContent]),
  );

export async function unpacked(text) {
  const { body } = await fetch(`data:;base64,${text}`);
  return new Uint8Array(await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

export const packedFile = (name) => unpacked(elements().find(({ dataset }) => dataset.file === name).textContent);
