export async function fetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Cannot read ${url}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}
