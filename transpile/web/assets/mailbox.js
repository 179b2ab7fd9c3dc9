// A service worker that holds a page's messages until its Python asks for them.
// It answers nothing else, and keeps nothing.

const boxes = new Map();

function boxOf(name) {
  if (!boxes.has(name)) boxes.set(name, { messages: [], wake() {} });
  return boxes.get(name);
}

async function collect(query) {
  const box = boxOf(query.get("name"));
  if (box.messages.length === 0) {
    await new Promise((wake) => setTimeout((box.wake = wake), Number(query.get("wait"))));
  }
  return Response.json(box.messages.splice(0));
}

addEventListener("install", () => skipWaiting());

addEventListener("message", ({ data }) => {
  boxOf(data.to).messages.push(data.sent);
  boxOf(data.to).wake();
});

addEventListener("fetch", (event) => {
  const { pathname, searchParams } = new URL(event.request.url);
  if (pathname.endsWith("/mailbox")) event.respondWith(collect(searchParams));
});
